"""Your own data: upload it, see what was read, and learn from it or get predictions for it."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.data.dataset import Dataset
from core.data.split import split
from core.errors import InputError
from core.export import predictions_csv, told_apart
from core.handwriting import could_be_handwriting
from playground.charts.data import answered_samples, classes_and_split
from playground.server import lab
from playground.views.data.handwriting import add_data
from playground.views.data.models import choose_model
from playground.views.data.uploads import drop_zone
from playground.widgets.current import current_job, current_settings, show_job, use_settings
from playground.widgets.pages import go_to
from playground.widgets.problems import action, plain, show_error
from playground.widgets.session import bound, note, remember, visitor

FORMS = (
    "CSV tables, idx files, .npz, .mat, or a zip of pictures with a folder for each class. "
    "Choose files that belong together in one go. Pictures are scaled to 28×28."
)
FEWEST_STEPS = 300


def show_own_data() -> None:
    with st.container(horizontal=True, gap="large", key="data_stage"):
        with st.container(key="data_side"):
            drop_zone("Add a data set", "data_upload", _read, help="It stays on this server.")
            st.caption(FORMS)
            _show_what_is_in_use()
        with st.container(key="data_main"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                data = _choose_data()
                buttons = st.container(horizontal=True, width="content")
            with buttons:
                _show_buttons(data)
            if problem := _why_it_cant_train(data):
                if data.labels is not None:
                    show_error(problem)
                _show_predictions(data)
            else:
                st.html(classes_and_split(data))


def _read(files: list[UploadedFile]) -> list[str]:
    contents = {file.name: file.getvalue() for file in files}
    if len(contents) < len(files):
        raise InputError("Two of these files have the same name. Upload their folders as a zip.")
    remember("data_shown", lab().read_data(visitor(), contents))
    return []


def _show_what_is_in_use() -> None:
    if (chosen := visitor().chosen_data) is None:
        return
    st.info(f"New runs, races included, learn from **{plain(chosen.name)}**.")
    st.button("Back to MNIST", on_click=action(_use), args=(None,))


def _choose_data() -> Dataset:
    mnist = lab().mnist
    known = told_apart((data.name, data) for data in (mnist, *visitor().datasets))
    name = next((n for n, data in known.items() if data is note("data_shown", None)), mnist.name)
    shown = bound("data_shown", name, lambda new: remember("data_shown", known[new]))
    about = "The data set to look at."
    st.selectbox("Data set", list(known), help=about, filter_mode=None, width=300, **shown)
    return known[name]


def _show_buttons(data: Dataset) -> None:
    if data is lab().mnist:
        return
    if data is visitor().chosen_data:
        if st.button("Go and train", type="primary", icon=":material/arrow_forward:"):
            go_to("playground")
    elif not _why_it_cant_train(data):
        about = "New runs will learn from it, in place of MNIST."
        st.button("Use this data", type="primary", on_click=action(_use), args=(data,), help=about)
    if could_be_handwriting(data):
        about = "Score models on these digits, and fine-tune one on them."
        st.button("Add to My handwriting", on_click=action(add_data), args=(data,), help=about)
    st.button("Remove", on_click=action(_remove), args=(data,), help="Its runs stay.")


def _why_it_cant_train(data: Dataset) -> InputError | None:
    try:
        split(data)
    except InputError as error:
        return error
    return None


def _show_predictions(data: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = choose_model("The network that labels these pictures.")[1].model
        st.download_button(
            "Download predictions",
            lambda: predictions_csv(model, data),
            "predictions.csv",
            "text/csv",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
            help="A row for each picture, in Kaggle's columns ImageId and Label.",
        )
    st.html(answered_samples(data, model))


def _use(data: Dataset | None) -> None:
    visitor().chosen_data = data
    data, job = lab().data(visitor()), current_job()
    if job and job.run.source.fingerprint != data.fingerprint:
        job.pause()
        show_job(None)
    # Settings that suited other data mustn't make the first run on this data fail or fall flat.
    settings, train_count = current_settings(), len(split(data).train)
    if (settings.train_size or 0) > train_count:
        settings = settings.changed(train_size=None)
    if note("lengthened", False) and settings.steps == FEWEST_STEPS:
        settings = settings.changed(steps=None)
    too_short = not settings.steps and settings.total_steps(train_count) < FEWEST_STEPS
    remember("lengthened", too_short)
    if too_short:
        settings = settings.changed(steps=FEWEST_STEPS)
        st.toast(f"This data is small, so runs now last {FEWEST_STEPS} steps.")
    use_settings(settings)


def _remove(data: Dataset) -> None:
    visitor().datasets = tuple(other for other in visitor().datasets if other is not data)
    remember("data_shown", next(reversed(visitor().datasets), None))
    if visitor().chosen_data is data:
        _use(None)
