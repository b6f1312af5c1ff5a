"""BEEP, and the statements of the PC-98's sound board and the PC-88's music extensions."""

from collections.abc import Sequence
from typing import Annotated

from n88py.compiler.declarations import ArrayReference, Between, Byte, Effect, statement
from n88py.compiler.evaluator import Evaluator
from n88py.hardware.computer import Computer
from n88py.hardware.sound import mml, voices
from n88py.hardware.sound.device import BEEP_SECONDS
from n88py.hardware.sound.timeline import BOARD, EXTRA_SSG, FM, SINGER, SSG
from n88py.runtime.errors import BasicError, Error, illegal, unavailable
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Reference

Switch = Annotated[int, Between(0, 1)]
ChannelNumber = Annotated[int, Between(1, 6)]
VoiceNumber = Annotated[int, Between(0, voices.LAST_VOICE)]
Depth = Annotated[int, Between(-127, 127)]
BufferSize = Annotated[int, Between(0, 32767)]

_LFO_PARAMETERS = range(2 * voices.ROWS, 8 * voices.ROWS, voices.ROWS)


@statement(
    "BEEP", "BEEP [switch]", example="BEEP 1:FOR I=1 TO 200:NEXT:BEEP 0", effects=Effect.WAITS
)
def beep(pc: Computer, switch: Byte | None = None) -> None:
    """Sounds the speaker for half a second. BEEP 1 starts the tone and BEEP 0 ends it."""
    if switch is None:
        pc.sound.bell()
        pc.clock.wait(BEEP_SECONDS)
    else:
        pc.sound.switch_speaker(switch > 0)


@statement(
    "PLAY",
    "PLAY [#mode,][music1$][,music2$]...[,music6$]",
    example='PLAY "T140 L8 CDEFG4","O3 C2E4"',
    cost=4,
    effects=Effect.WAITS,
)
def play(
    pc: Computer,
    evaluator: Evaluator,
    mode: Annotated[int, Between(0, 2)] | None = None,
    *parts: bytes | None,
) -> None:
    """Plays up to six strings of music together: three on FM voices and three as square waves.

    A to G are notes and R is a rest, each with an optional length; O sets the octave, L the
    length, T the tempo, V the volume and @ the voice. After MB the program goes on while the
    music plays, and after MF it waits.
    """
    if mode is not None:
        pc.sound.set_mode(mode)
    _perform(pc, evaluator, BOARD, parts, mml.PLAY)


@statement(
    "CMD PLAY",
    "CMD PLAY [#mode,][music1$][,music2$]...[,music6$]",
    example='CMD PLAY "L8 CEG"',
    cost=4,
    effects=Effect.WAITS,
)
def cmd_play(
    pc: Computer, evaluator: Evaluator, first: int | bytes | None = None, *parts: bytes | None
) -> None:
    """Plays PC-88 music, in the background until CMD BGM 0. Mode 0 is all square waves."""
    mode = 2
    if first is None or isinstance(first, bytes):
        parts = (first, *parts)
    else:
        mode = first
    if mode == 1:
        raise unavailable("MIDI")
    if not 0 <= mode <= 4:
        raise illegal("the mode is 0 to 4")
    if mode:
        pc.sound.set_mode(mode - 2)
    _perform(pc, evaluator, BOARD if mode else (*SSG, *EXTRA_SSG), parts, mml.CMD_PLAY)


@statement(
    "CMD SING", "CMD SING music$", example='CMD SING "T200 RP2[CEG]"', cost=4, effects=Effect.WAITS
)
def cmd_sing(pc: Computer, evaluator: Evaluator, music: bytes) -> None:
    """Plays one voice on the PC-88's speaker, and waits for it. RPn[...] repeats a passage."""
    _perform(pc, evaluator, [SINGER], [music], mml.CMD_SING)


def _perform(
    pc: Computer,
    evaluator: Evaluator,
    channels: Sequence[int],
    parts: Sequence[bytes | None],
    dialect: mml.Dialect,
) -> None:
    if len(parts) > len(channels):
        raise BasicError(Error.SYNTAX, "there are {} channels", len(channels))
    commands = {
        channel: mml.parse(part, dialect, evaluator.value_of)
        for channel, part in zip(channels, parts, strict=False)
        if part
    }
    pc.sound.music.play(commands, dialect)


def set_music_trap(pc: Computer, channel: int, bytes_left: int) -> None:
    """Sets the condition of ON PLAY(channel,bytes_left) GOSUB."""
    if channel > len(BOARD) or bytes_left < 0:
        raise illegal("ON PLAY takes a channel up to 6 and a number of bytes")
    pc.sound.music.notify_when_low(channel, bytes_left)


@statement("PLAY ALLOC", "PLAY ALLOC [size1][,size2]...[,size6]", example="PLAY ALLOC 255,255")
def play_alloc(pc: Computer, *sizes: BufferSize | None) -> None:
    """Stops the music and brings back its default settings. The buffers need no sizes here."""
    if len(sizes) > len(BOARD):
        raise BasicError(Error.SYNTAX, "there are {} channels", len(BOARD))
    pc.sound.reset_music()


@statement("CMD STOPM", "CMD STOPM", example='CMD PLAY "C1":CMD STOPM')
def cmd_stopm(pc: Computer) -> None:
    """Stops the music and brings back its default settings."""
    pc.sound.reset_music()


@statement("PLAY CLEAR", "PLAY CLEAR [channel][,channel]...", example='PLAY "MB C1":PLAY CLEAR')
def play_clear(pc: Computer, *channels: ChannelNumber) -> None:
    """Stops the music on the given channels, or on all, and keeps their settings."""
    for channel in [number - 1 for number in channels] or BOARD:
        pc.sound.silence(channel)


@statement("CMD BGM", "CMD BGM switch", example='CMD BGM 0:CMD PLAY "L16 CEG"')
def cmd_bgm(pc: Computer, switch: Switch) -> None:
    """With 1 the program goes on while CMD PLAY sounds, and with 0 it waits."""
    pc.sound.music.background = bool(switch)


_VOICE_EXAMPLE = 'DIM A%(4,9):VOICE COPY 1,A%\nA%(1,7)=3:VOICE 62,A%\nPLAY "@62 L8 CEG"'
_CMD_VOICE_EXAMPLE = 'DIM A%(4,9):CMD VOICE COPY 1,A%\nA%(1,7)=3:CMD VOICE A%\nCMD PLAY "L8 CEG"'


@statement("VOICE", "VOICE number,array%", example=_VOICE_EXAMPLE)
def voice(
    pc: Computer, number: Annotated[int, Between(1, voices.LAST_VOICE)], array: ArrayReference
) -> None:
    """Replaces an FM voice with the parameters in an array made by DIM A%(4,9)."""
    pc.sound.music.bank[number] = voices.flipped(_voice_array(array).values())


@statement("VOICE COPY", "VOICE COPY number,array%", example=_VOICE_EXAMPLE)
def voice_copy(pc: Computer, number: VoiceNumber, array: ArrayReference) -> None:
    """Copies the parameters of an FM voice into an array made by DIM A%(4,9)."""
    _voice_array(array).store(0, voices.flipped(pc.sound.music.bank[number]))


@statement("VOICE INIT", "VOICE INIT", example="VOICE INIT")
def voice_init(pc: Computer) -> None:
    """Brings back the preset FM voices."""
    pc.sound.music.bank.clear()


@statement("CMD VOICE", "CMD VOICE [array1%][,array2%][,array3%]", example=_CMD_VOICE_EXAMPLE)
def cmd_voice(
    pc: Computer,
    first: ArrayReference | None = None,
    second: ArrayReference | None = None,
    third: ArrayReference | None = None,
) -> None:
    """Gives channels 1 to 3 the FM voices in arrays made by DIM A%(4,9)."""
    for channel, array in zip(FM, (first, second, third), strict=True):
        if array is not None:
            pc.sound.music.channels[channel].set_voice(tuple(_voice_array(array).values()))


@statement("CMD VOICE COPY", "CMD VOICE COPY number,array%", example=_CMD_VOICE_EXAMPLE)
def cmd_voice_copy(pc: Computer, number: VoiceNumber, array: ArrayReference) -> None:
    """Copies the parameters of an FM voice into an array, in the form that CMD VOICE takes."""
    _voice_array(array).store(0, pc.sound.music.bank[number])


def _voice_array(reference: Reference) -> Array:
    array = reference.holder
    if array.type is not Type.INTEGER:
        raise BasicError(Error.TYPE_MISMATCH, "a voice is an array of integers")
    if not isinstance(array, Array) or array.shape != (voices.ROWS, voices.COLUMNS):
        raise illegal("a voice needs DIM {}(4,9)", array.name)
    return array


_LFO_SYNTAX = "VOICE LFO channel[,wave][,delay][,speed][,pitch depth][,level depth][,coarse depth]"


@statement("VOICE LFO", _LFO_SYNTAX, example='VOICE LFO 1,2,1,1500,80,,2:PLAY "C2"')
@statement("CMD VOICE LFO", "CMD " + _LFO_SYNTAX, example="CMD VOICE LFO 1,2,1,1500,80,,2")
def voice_lfo(
    pc: Computer,
    number: ChannelNumber,
    wave: Annotated[int, Between(0, 5)] | None = None,
    delay: Byte | None = None,
    speed: Annotated[int, Between(0, 16383)] | None = None,
    pitch_depth: Depth | None = None,
    level_depth: Depth | None = None,
    coarse_depth: Annotated[int, Between(0, 15)] | None = None,
) -> None:
    """Gives a channel's present voice vibrato or tremolo. Empty slots keep their value."""
    channel = pc.sound.music.channels[number - 1]
    values = wave, delay, speed, pitch_depth, level_depth, coarse_depth
    for parameter, value in zip(_LFO_PARAMETERS, values, strict=True):
        if value is not None:
            channel.set_voice(voices.changed(channel.voice, parameter, value))


@statement("VOICE REG", "VOICE REG register,value", example="VOICE REG 8,12:VOICE REG 8,0")
@statement("CMD VOICE REG", "CMD VOICE REG register,value", example="CMD VOICE REG 8,0")
def voice_reg(pc: Computer, register: Byte, value: Byte) -> None:
    """Writes a register of the YM2203 sound chip."""
    pc.sound.write_register(register, value)


@statement("CMD SOUND", "CMD SOUND register,value", example="CMD SOUND 8,12:CMD SOUND 8,0")
def cmd_sound(pc: Computer, register: Annotated[int, Between(0, 31)], value: Byte) -> None:
    """Writes a register of the square-wave chips: 0 to 15 are the first, 16 to 31 the second."""
    if register < 16:
        pc.sound.write_register(register, value)
    else:
        pc.sound.write_extra_register(register - 16, value)


@statement("CMD OUTM", "CMD OUTM byte[,byte]...", missing="MIDI")
def cmd_outm(*data: Byte) -> None:
    """Sends bytes to a MIDI instrument."""
