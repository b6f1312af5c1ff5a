"""The commands that change only what the user sees and hears, and never the program."""

from collections.abc import Callable

from n88py.frontends.graphical import selection
from n88py.frontends.graphical.remembered import Preferences
from n88py.frontends.graphical.scene import Scene
from n88py.frontends.graphical.shortcuts import Command, Commands, Shortcut
from n88py.hardware.computer import Computer
from n88py.messages import translate


def commands(
    pc: Computer, scene: Scene, preferences: Preferences, copy: Callable[[str], str]
) -> Commands:
    """`copy` puts text on the clipboard, and returns what went wrong, if anything."""

    def is_busy() -> bool:
        return not pc.editor.reading

    def toggle_pause() -> None:
        scene.paused = not scene.paused

    def toggle_output() -> None:
        pc.text.muted = not pc.text.muted

    def toggle_mute() -> None:
        preferences.change(muted=not preferences.muted)
        scene.panels.announce(
            translate("The sound is off") if preferences.muted else translate("The sound is on")
        )

    def toggle_scan_lines() -> None:
        preferences.change(scan_lines=not preferences.scan_lines)

    def copy_text() -> None:
        text = pc.text
        chosen = scene.selection or range(text.width * text.height)
        problem = copy(selection.selected_text(text, scene.scroll_back.view(text), chosen))
        done = translate("Copied") if scene.selection else translate("Copied the whole screen")
        scene.panels.announce(problem or done)

    return {
        Shortcut.PAUSE: Command(
            toggle_pause, lambda: scene.paused, lambda: scene.paused or is_busy()
        ),
        Shortcut.HIDE_OUTPUT: Command(toggle_output, lambda: pc.text.muted, is_busy),
        Shortcut.MUTE: Command(toggle_mute, lambda: preferences.muted),
        Shortcut.SCAN_LINES: Command(toggle_scan_lines, lambda: preferences.scan_lines),
        Shortcut.COPY: Command(copy_text),
        Shortcut.BACK: Command(lambda: scene.scroll(pc.text.last_row)),
        Shortcut.FORWARD: Command(lambda: scene.scroll(-pc.text.last_row)),
    }
