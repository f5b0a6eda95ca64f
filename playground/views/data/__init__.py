"""The Data page: bring your own data or handwriting, and look after your runs."""

from playground.views.data.handwriting import show_handwriting
from playground.views.data.own import show_own_data
from playground.views.data.runs import show_runs
from playground.widgets.session import remembered_tabs

TABS = {"Your own data": show_own_data, "My handwriting": show_handwriting, "My runs": show_runs}


def show() -> None:
    tabs = remembered_tabs(TABS, "data_tab")
    for tab, show_tab in zip(tabs, TABS.values(), strict=True):
        if tab.open:
            with tab:
                show_tab()
