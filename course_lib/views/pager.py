"""A widget that pages through frames, with a still picture for readers who have no kernel."""

import base64
import json
import zlib
from collections.abc import Callable, Iterable

import ipywidgets as widgets
from IPython.display import display

from ..language import tr
from .png import Picture

_WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
_MOST_SAVED_FRAMES = 100


def build(count: int, frame: Callable[[int], str], interval: int) -> widgets.VBox:
    slider = widgets.IntSlider(1, min=1, max=count, readout=False, layout={"flex": "1 1 auto"})
    back = widgets.Button(description=tr("Back"), icon="chevron-left", layout={"width": "100px"})
    forward = widgets.Button(description=tr("Next"), icon="chevron-right", layout={"width": "100px"})
    play = widgets.Play(1, min=1, max=count, interval=interval, show_repeat=False)
    page = widgets.HTML(layout={"max_height": "600px", "overflow": "auto"})  # with its buttons, on a laptop's screen
    place = widgets.Label(layout={"margin": "2px 8px"})
    widgets.link((play, "value"), (slider, "value"))
    back.on_click(lambda button: setattr(slider, "value", slider.value - 1))
    forward.on_click(lambda button: setattr(slider, "value", slider.value + 1))

    def turn(change: object = None) -> None:
        page.value = frame(slider.value - 1)
        place.value = tr("frame {value} of {count}", value=slider.value, count=count)

    slider.observe(turn, "value")
    turn()
    return widgets.VBox([widgets.HBox([back, forward, play, slider, place]), page])


def live_page(controls: Iterable[widgets.Widget], draw: Callable[[], str]) -> widgets.HTML:
    """It is drawn now, and again whenever a control changes."""
    page = widgets.HTML(draw())
    for control in controls:
        control.observe(lambda change: setattr(page, "value", draw()), "value")
    return page


def play(count: int, frame: Callable[[int], str], picture: Picture, interval: int = 1500) -> None:
    """The frames are saved too, for the site. They go in the output's metadata, which nbval does not compare."""
    frames = json.dumps([frame(index) for index in range(min(count, _MOST_SAVED_FRAMES))], ensure_ascii=False)
    packed = base64.b64encode(zlib.compress(frames.encode(errors="replace"))).decode()
    show_widget(build(count, frame, interval), picture, frames=packed)


def show_widget(widget: widgets.Widget, still: Picture | str, *, html: str = "", **metadata: str) -> None:
    """Jupyter shows the widget. `course build` saves only the still, which is what a code host can show."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    rich = {"image/png": still.png} if isinstance(still, Picture) else {"text/html": html} if html else {}
    display({_WIDGET_TYPE: view, **rich, "text/plain": str(still)}, raw=True, metadata=metadata)
