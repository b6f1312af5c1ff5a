"""The files that a program has open, and the whole files that it loads and saves."""

import time
import weakref
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from n88py import charset
from n88py.hardware.computer import Computer
from n88py.messages import Message, about
from n88py.runtime import saved
from n88py.runtime.channels import Input, Output
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import fault
from n88py.storage.files import loading, saving
from n88py.storage.files.drives.drive import Drive, Handle, Mode
from n88py.storage.files.mounts import Mounts, Place, device_of
from n88py.storage.files.own_files import GrowingText, OwnFiles
from n88py.storage.files.streams.bookmark import (
    BOOKMARK,
    FOLDER,
    OPENING,
    Bookmark,
    Opening,
    Rewrite,
    as_text,
)
from n88py.storage.files.streams.channel import Channel
from n88py.storage.files.streams.data_files import InputFile, OutputFile, RandomFile
from n88py.storage.files.streams.devices import PRINTER_FILE, KeyboardFile, OutputDevice, Printer
from n88py.storage.files.streams.fields import Fields
from n88py.storage.files.streams.record_cache import RecordCache
from n88py.storage.files.streams.stream import Reader, Stream, Writer
from n88py.storage.formats import programs
from n88py.storage.formats.data import DataForm, find_form
from n88py.storage.formats.listing import Listing, Report, TextForm
from n88py.storage.media import names
from n88py.storage.media.directory import Attribute, System, refusal
from n88py.syntax.parser import Parser

MAX_FILES = 15

_CHECKPOINT_SECONDS = 1

_Bookmarks = dict[int, tuple[Opening, Bookmark]]
OPEN_FILES = saved.Row(
    saved.Table(saved.Whole(1, MAX_FILES), saved.Row(OPENING, BOOKMARK)),
    saved.Table(saved.Whole(1, 99), FOLDER),
)
"""A state holds the open files by their numbers, and the current folder of each drive."""


class Files:
    """Every method reports a failure by raising BasicError."""

    SAVED = saved.Fields(
        fields=saved.PART,
        _printer_mark=BOOKMARK,
        derived="pc _parser encoding journal mounts printer _streams _openings _channels _places "
        "_own_files _written _notified _last_checkpoint",
    )

    def __init__(
        self, pc: Computer, parser: Parser, drives: Mapping[int, Path], encoding: str | None
    ) -> None:
        self.pc, self._parser = pc, parser
        self.encoding = encoding
        """The user has said that text files are in this encoding."""
        self.journal = Journal(scratch=pc.host.scratch)
        self.mounts = Mounts(self.journal, drives)
        self.printer = Printer(pc, self.mounts.printer_folder)
        self.fields = Fields(MAX_FILES + 1)
        """File 0 is the sector that DSKI$ and DSKO$ use."""
        self._streams: dict[int, Stream] = {}
        self._openings: dict[int, Opening] = {}
        self._channels: dict[int, Channel] = {}
        self._places: dict[int, tuple[Place, Hashable]] = {}
        self._own_files = OwnFiles(lasting=not pc.host.scratch)
        self._written: dict[Hashable, tuple[DataForm, GrowingText | None]] = {}
        """This run has written these sequential files, so APPEND need not read them again."""
        self._notified: set[str] = set()
        self._last_checkpoint = time.perf_counter()
        # A Python program that uses a Machine need not remember to close its files.
        printer = weakref.ref(self.printer)
        weakref.finalize(self, _close_quietly, self._streams, self._channels, printer)

    @property
    def _printer_mark(self) -> Bookmark:
        return self.printer.bookmark()

    @_printer_mark.setter
    def _printer_mark(self, bookmark: Bookmark) -> None:
        self.printer.go_to(bookmark)

    def restored(self) -> None:
        self.pc.memory.variables.restore_records(self.fields)

    def bookmarks(self) -> tuple[_Bookmarks, dict[int, bytes]]:
        folders = ((number, each.current_folder()) for number, each in self.mounts.drives.items())
        files: _Bookmarks = {}
        for number in self._streams:
            opening = self._openings[number]
            with self._telling(opening.name, Message("a state leaves it out")):
                files[number] = opening, self.stream(number).bookmark()
        return files, {number: folder for number, folder in folders if folder}

    def reopen(self, files: _Bookmarks, folders: Mapping[int, bytes]) -> None:
        """Goes back to the files of a state. It makes, cuts and changes none, and never fails."""
        for number, stream in list(self._streams.items()):
            with self._telling(
                self._openings[number].name, Message("it may lack what was last written")
            ):
                if self._is_at(number, files.get(number)):
                    continue
                stream.leave()
            self._forget(number).abandon()
        for number in files.keys() - self._streams.keys():
            with self._telling(files[number][0].name, Message("it was open, and is now closed")):
                self._reopen(number, *files[number])
        for number, drive in self.mounts.drives.items():
            with self._telling(
                folder := folders.get(number, b""), Message("it was the current folder")
            ):
                _enter(drive, folder)

    def _is_at(self, number: int, wanted: tuple[Opening, Bookmark] | None) -> bool:
        """Says whether a file is already as a state wants it, on a drive that is still mounted."""
        bookmark, place = self.stream(number).bookmark(), self.place_of(number)
        is_mounted = not place or place.drive in self.mounts.drives.values()
        return is_mounted and wanted == (self._openings[number], bookmark)

    def _reopen(self, number: int, opening: Opening, bookmark: Bookmark) -> None:
        name, mode, folder = opening
        if device_of(name):
            self.open(number, name, mode)
            self._streams[number].go_to(bookmark)
            return
        drive, rest = place = self.mounts.place(name)
        _enter(drive, folder)
        if mode == "OUTPUT":
            present = drive.read(rest) if drive.is_file(rest) else None
            has_changed = present is None or as_text(present) != as_text(bookmark.contents)
            self._resume_output(number, self._unshared(place), opening, bookmark.contents)
            note = Message(
                "the file differs from what was written, and is replaced if the program goes on"
            )
        else:
            drive.file_entry(rest)  # OPEN would make a random file that is missing.
            self.open(number, name, mode)
            has_changed = self._streams[number].bookmark().checksum != bookmark.checksum
            note = Message("the file has changed since, and stays as it is now")
        self._streams[number].go_to(bookmark)
        self._notify(rest, note if has_changed else Message())

    def _resume_output(self, number: int, place: Place, opening: Opening, contents: bytes) -> None:
        drive, rest = place

        def open_file() -> Handle:
            present = drive.current_folder()
            _enter(drive, opening.folder)
            try:
                return drive.open(rest, Mode.OUTPUT)
            finally:
                _enter(drive, present)

        identity = drive.identity(rest)
        self._written.pop(identity, None)
        self._open_for_writing(number, place, identity, Mode.OUTPUT, Rewrite(contents, open_file))
        self._places[number], self._openings[number] = (place, identity), opening

    @contextmanager
    def _telling(self, name: bytes, outcome: Message) -> Iterator[None]:
        try:
            yield
        except BasicError as error:
            self._notify(name, Message("{}: {}", outcome, error.cause or error.message))

    def closed_place(self, name: bytes) -> Place:
        """Returns the place of a file that is about to be replaced, renamed or removed."""
        drive, rest = place = self._unshared(self.mounts.place(name))
        self._written.pop(drive.identity(rest), None)
        return place

    def open(self, number: int, name: bytes, mode: str | None) -> None:
        """`mode` is INPUT, OUTPUT, APPEND, or None for random access."""
        _check_number(number)
        if number in self._streams:
            raise BasicError(Error.FILE_ALREADY_OPEN, "file {} has not been closed", number)
        if device := device_of(name):
            self._streams[number] = self._open_device(device, mode)
            self._openings[number] = Opening(name, mode)
            return
        drive, rest = place = self._unshared(self.mounts.place(name), reading=mode == "INPUT")
        identity = drive.identity(rest)
        if mode == "INPUT":
            data = drive.read(rest)
            form = self._form_of(place, identity, data)
            text, note = form._replace(graphic=self.pc.text.graphic).decode(data)
            self._notify(rest, note)
            self._streams[number] = InputFile(text, len(data), self.channel(number).cursor)
        elif mode:
            self._open_for_writing(number, place, identity, Mode(mode))
        else:
            remember = partial(self._own_files.remember_bytes, file=identity)
            self._streams[number] = RandomFile(drive.open(rest, Mode.RANDOM), remember)
            self._written.pop(identity, None)
        self._places[number] = place, identity
        self._openings[number] = Opening(name, mode, drive.current_folder())

    def close(self, *numbers: int, by_program: bool = True) -> None:
        """Closes these files, or all files. A file that cannot be completed stays open."""
        for number in numbers:
            _check_number(number)
        if self.pc.traps.held:  # An error routine that closes a failed file gives it up.
            self.drop_failed(numbers)
        closing = [
            partial(self._close, each, by_program) for each in numbers or list(self._streams)
        ]
        _do_all(closing if numbers else [*closing, self.printer.close, self.pc.text.flush])

    def close_all(self) -> None:
        """Leaves no file open, even if it raises an error."""
        try:
            self.close(by_program=False)
        finally:
            self.printer.abandon()
            for number in list(self._streams):
                self._forget(number).abandon()

    def drop_failed(self, numbers: Container[int] = ()) -> None:
        """Gives up the files whose writing has failed. If `numbers` is given, only those count."""
        if self.printer.failed and not numbers:
            self.printer.abandon()
        for number, stream in list(self._streams.items()):
            if stream.failed and (not numbers or number in numbers):
                with suppress(BasicError):
                    stream.flush()
                if place := self.place_of(number):
                    note = Message("given up after the error, so it may lack what was written")
                    self._notify(place.name, note)
                self._forget(number).abandon()

    def flush(self) -> None:
        """Stores everything that has been written, and leaves the files open."""
        _do_all(stream.flush for stream in [*map(self.stream, self._streams), self.printer])

    def end_run(self) -> None:
        self.journal.end_run()
        self._own_files.end_run()
        self._written.clear()
        self._notified.clear()

    def stream(self, number: int) -> Stream:
        if stream := self._streams.get(number):
            self.channel(number).end_batch()
            return stream
        _check_number(number)
        raise BasicError(Error.FILE_NOT_OPEN, "no OPEN has given a file the number {}", number)

    @saved.repeatable
    def channel(self, number: int) -> Channel:
        if number not in self._channels:
            _check_number(number)
            files = weakref.proxy(self)  # So that dropping a Machine closes its files.
            records = RecordCache(lambda: files.stream(number), self.fields.buffer(number))
            self._channels[number] = Channel(
                lambda: files.output(number), lambda: files.input(number), records
            )
        return self._channels[number]

    def flush_lines(self) -> None:
        """Writes out the batched lines. Images are slow to store, so they are stored less often."""
        for channel in self._channels.values():
            channel.flush_lines()
        if time.perf_counter() - self._last_checkpoint > _CHECKPOINT_SECONDS:
            for stream in self._streams.values():
                stream.checkpoint()
            self._last_checkpoint = time.perf_counter()

    def place_of(self, number: int) -> Place | None:
        return self._places[number][0] if number in self._places else None

    def output(self, number: int) -> Output:
        stream = self.stream(number)
        if isinstance(stream, Writer):
            return stream
        if isinstance(stream, OutputDevice):
            return stream.output()
        raise BasicError(Error.BAD_FILE_NUMBER, "file {} is not open FOR OUTPUT or APPEND", number)

    def input(self, number: int) -> Input:
        stream = self.stream(number)
        if isinstance(stream, Reader):
            return stream
        error = Error.INPUT_PAST_END if isinstance(stream, Writer) else Error.BAD_FILE_NUMBER
        raise BasicError(error, "file {} is not open FOR INPUT", number)

    def set_width(self, file: bytes | int, width: int) -> None:
        """Sets the width of the printer or an open file. At 0 or 255, lines are never broken."""
        if not 0 <= width <= 255:
            raise illegal("a width is from 0 to 255")
        is_printer = isinstance(file, bytes) and device_of(file) == "LPT"
        output = self.output(file) if isinstance(file, int) else is_printer and self.printer
        if not isinstance(output, Writer):
            raise illegal("only the printer and output files have such a width")
        output.width = width % 255

    def read_file(self, name: bytes) -> bytes:
        drive, rest = self._unshared(self.mounts.place(name), reading=True)
        return drive.read(rest)

    def write_file(self, name: bytes, data: bytes) -> None:
        """Replaces a file with bytes of memory, for BSAVE."""
        drive, rest = self.closed_place(name)
        drive.write(rest, data, Attribute.MACHINE_CODE)
        self._own_files.remember_bytes(data, drive.identity(rest))

    def load_program(self, name: bytes) -> Listing:
        if listing := loading.load_from_container(*self.mounts.place(name), self.encoding):
            return listing
        drive, rest = self._unshared(self._program_place(name), reading=True)
        return programs.parse(drive.read(rest), charset.decode(rest), self.encoding)

    def save_program(
        self, name: bytes, listing: Listing, option: str | None, by_user: bool = False
    ) -> None:
        drive, rest = self._unshared(self._program_place(name))
        saving.check_name(drive, rest)
        report = Report(charset.decode(rest))
        form = saving.choose_form(listing.form, option, drive.system, self.pc.model.name)
        data, form = programs.serialise_somehow(listing, form, report, self._parser, self.encoding)
        drive.write(rest, data, programs.attributes_of(form), by_user)
        self._written.pop(identity := drive.identity(rest), None)
        if isinstance(form, TextForm) and form.encoding == "sjis":
            self._own_files.remember_text(data, identity)
        for note in report.notes():
            self.pc.host.notify(note)

    def _close(self, number: int, by_program: bool) -> None:
        if number in self._streams:
            if by_program:
                self._streams[number].complete()
            self.stream(number).close()
            self._forget(number)

    def _forget(self, number: int) -> Stream:
        self._places.pop(number, None)
        self.channel(number).end_batch()
        self.channel(number).allow_batches(None)
        self.fields.release(number)
        return self._streams.pop(number)

    def _open_for_writing(
        self,
        number: int,
        place: Place,
        identity: Hashable,
        mode: Mode,
        handle: Handle | None = None,
    ) -> None:
        known = self._written.get(identity) if mode is Mode.APPEND else None
        if not known:
            data = place.drive.read(place.name) if mode is Mode.APPEND else b""
            known = self._form_of(place, identity, data), self._own_files.follow(data, identity)
        form, text = known
        form = form._replace(graphic=self.pc.text.graphic)
        handle = handle or place.drive.open(place.name, mode)
        file = OutputFile(handle, form, mode is Mode.APPEND, text)
        self._streams[number], self._written[identity] = file, known
        if not form.codec:
            self.channel(number).allow_batches(file)

    def _form_of(self, place: Place, identity: Hashable, data: bytes) -> DataForm:
        if self._own_files.recognises(data, identity):
            return DataForm()
        form, note = find_form(data, self.encoding, place.drive.system is System.DISK_BASIC)
        self._notify(place.name, note)
        return form

    def _notify(self, name: bytes, note: Message) -> None:
        """Shows each note only once in a run, however often the file is opened."""
        message = about(charset.decode(name), note)
        if note and message not in self._notified:
            self._notified.add(message)
            self.pc.host.notify(message)

    def _program_place(self, name: bytes) -> Place:
        drive, rest = self.mounts.place(name)
        return Place(drive, drive.program_name(rest))

    def _unshared(self, place: Place, reading: bool = False) -> Place:
        """Checks that the file is not open, unless it is only being read and `reading` is true."""
        if PRINTER_FILE in names.fold(place.name):
            self.printer.flush()  # Flushing closes the printer's file.
        identity = self._places and place.drive.identity(place.name)
        for number, (_, other) in self._places.items():
            if other == identity and not (reading and isinstance(self._streams[number], Reader)):
                raise refusal(Error.FILE_ALREADY_OPEN, place.name, "it is open as file {}", number)
        return place

    def _open_device(self, device: str, mode: str | None) -> Stream:
        if mode and (mode == "INPUT") != (device == "KYBD"):
            raise fault(Error.BAD_FILE_NAME, device, "cannot be opened FOR {}", mode)
        if device == "KYBD":
            return KeyboardFile(self.pc)
        pc, printer = self.pc, self.printer
        return OutputDevice(lambda: pc.text if device == "SCRN" else printer)


def _enter(drive: Drive, folder: bytes) -> None:
    if drive.current_folder() != folder:
        drive.change_folder(folder or b"\\")


def _check_number(number: int) -> None:
    if not 1 <= number <= MAX_FILES:
        # The original reads the number as a byte before it looks for the file.
        error = Error.BAD_FILE_NUMBER if 0 <= number <= 255 else Error.ILLEGAL_FUNCTION_CALL
        raise BasicError(error, "files are numbered from 1 to {}", MAX_FILES)


def _do_all(actions: Iterable[Callable[[], None]]) -> None:
    """Does every action before it raises the first error, so no other file loses data."""
    errors = []
    for action in actions:
        try:
            action()
        except BasicError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _close_quietly(
    streams: dict[int, Stream], channels: dict[int, Channel], printer: Callable[[], Printer | None]
) -> None:
    for channel in channels.values():
        channel.end_batch()
    for stream in filter(None, [*streams.values(), printer()]):
        with suppress(BasicError):
            stream.close()
        stream.abandon()
