"""A visitor without a browser: a real websocket that speaks Streamlit's protocol."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from playground.runs.identity import COOKIE


class Visitor:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self.buttons: dict[str, str] = {}
        self.chart_updates: list[float] = []
        """When the loss chart arrived with new points."""
        self.status = ""
        self._chart = self._pace = ""
        self._finished = asyncio.Event()
        self._poller: asyncio.Task[None] | None = None

    async def rerun(self, *, click: str = "", query: str = "") -> float:
        """Seconds until the whole page has been sent again."""
        message = BackMsg()
        message.rerun_script.query_string = query
        if click:
            widget = message.rerun_script.widget_states.widgets.add()
            widget.id, widget.trigger_value = self.buttons[click], True
        return await self._send(message)

    async def choose_fast_pace(self) -> None:
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._pace)
        widget.string_array_value.data.append("Fast")
        await self._send(message)

    async def _send(self, message: BackMsg) -> float:
        self._finished.clear()
        started = time.monotonic()
        await self._socket.send(message.SerializeToString())
        await asyncio.wait_for(self._finished.wait(), 60)
        return time.monotonic() - started

    async def listen(self) -> None:
        async for content in self._socket:
            message = ForwardMsg.FromString(content)
            kind, element = message.WhichOneof("type"), message.delta.new_element
            if kind == "navigation":  # the whole page is being drawn anew
                self.stop_polling()
                self.buttons = {}
            elif kind == "auto_rerun":
                self.stop_polling()
                poll = self._poll(message.auto_rerun.fragment_id, message.auto_rerun.interval)
                self._poller = asyncio.create_task(poll)
            elif kind == "script_finished":
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                    self._finished.set()
            elif element.HasField("button"):
                self.buttons[element.button.label] = element.button.id
            elif element.button_group.id.endswith("-pace"):
                self._pace = element.button_group.id
            elif 'class="status"' in element.html.body:
                self.status = element.html.body
            elif element.bidi_component.id.endswith("-loss"):
                chart = element.bidi_component.json
                if chart != self._chart and "bdata" in chart:
                    self.chart_updates.append(time.monotonic())
                self._chart = chart

    async def _poll(self, fragment: str, interval: float) -> None:
        """As the browser does: at a fixed interval, whether or not the last one was answered."""
        message = BackMsg()
        message.rerun_script.fragment_id, message.rerun_script.is_auto_rerun = fragment, True
        while True:
            await asyncio.sleep(interval)
            await self._socket.send(message.SerializeToString())

    def stop_polling(self) -> None:
        if self._poller:
            self._poller.cancel()


@asynccontextmanager
async def visiting(url: str) -> AsyncIterator[Visitor]:
    address = url.replace("http", "ws") + "/_stcore/stream"
    cookie = {"Cookie": f"{COOKIE}={secrets.token_urlsafe(24)}"}
    async with connect(address, additional_headers=cookie, max_size=None, proxy=None) as socket:
        visitor = Visitor(socket)
        listener = asyncio.create_task(visitor.listen())
        try:
            yield visitor
        finally:
            visitor.stop_polling()
            if not listener.cancel():
                listener.result()  # raises whatever stopped it
