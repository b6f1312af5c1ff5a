"""Archives and containers, built from their descriptions without the code that reads them."""

import io
import struct
import zipfile


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    """A name in bytes is stored as it is, as MS-DOS's and Windows's own tools did."""

    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.raw, self.flag_bits

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in files.items():
            if isinstance(name, bytes):
                raw, name = name, Unmarked(name.hex())
                name.raw = raw
            archive.writestr(name, contents, method)
    return data.getvalue()


def crc16(data):
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return crc


def lzh_member(name, data, level=0, method=b"-lh0-", size=None, crc=None, more=(), system=b"M"):
    """`name` is in bytes, with \\xff between its folders. `more` are further extensions."""
    folder, _, last = name.rpartition(b"\xff")
    size, crc = len(data) if size is None else size, crc16(data) if crc is None else crc
    extensions = [b"\1" + last] * (level > 1) + [b"\2" + folder + b"\xff"] * bool(level and folder)
    width = 4 if level == 3 else 2
    chain = b"".join((len(e) + width).to_bytes(width, "little") + e for e in [*extensions, *more])
    chain += bytes(width)
    packed = len(data) + (len(chain) - 2 if level == 1 else 0)
    common = method + struct.pack("<II4xBB", packed, size, 0x20, level)
    if level == 3:
        return b"\4\0" + common + struct.pack("<HcI", crc, system, 28 + len(chain)) + chain + data
    if level == 2:
        header = struct.pack("<H", 24 + len(chain)) + common + struct.pack("<Hc", crc, system)
        return header + chain + data
    name = last if level else name.replace(b"\xff", b"\\")
    header = common + bytes([len(name)]) + name + struct.pack("<H", crc)
    header += system + chain[:2] if level else b""
    return bytes([len(header), sum(header) % 256]) + header + chain[2:] + data


def lzh_of(files, level=0):
    return b"".join(lzh_member(name, data, level) for name, data in files.items()) + b"\0"


def exe_of(program):
    """An MS-DOS .EXE file, whose header counts its pages of 512 bytes."""
    size = 32 + len(program)
    return struct.pack("<2sHH2xH", b"MZ", size % 512, -(-size // 512), 2).ljust(32, b"\0") + program


def in_container(container, raw, sectors, size):
    """A raw image as NP2kai's `diskimage/fd` describes the others."""
    code, tracks = size.bit_length() - 8, len(raw) // size // sectors
    ids = [[bytes([t // 2, t % 2, r + 1, code]) for r in range(sectors)] for t in range(tracks)]
    if container == "fdi":
        header = struct.pack("<8I", 0, 0x90, 4096, len(raw), size, sectors, 2, tracks // 2)
        return header.ljust(4096, b"\0") + raw
    if container == "d88":
        step = sectors * (16 + size)
        media = 0x20 if tracks == 154 else 0x10 if tracks == 160 else 0
        header = bytes(27) + struct.pack("<BI", media, 0x2B0 + tracks * step)
        header += b"".join(struct.pack("<I", 0x2B0 + track * step) for track in range(tracks))
        rest = struct.pack("<H8xH", sectors, size)
        each = enumerate(id_ for track in ids for id_ in track)
        body = b"".join(id_ + rest + raw[n * size : (n + 1) * size] for n, id_ in each)
        return header.ljust(0x2B0, b"\0") + body
    if container == "r0.nfd":
        rows = (b"".join(id_.ljust(16, b"\0") for id_ in track) for track in ids)
        table = b"".join(row.ljust(26 * 16, b"\xff") for row in rows).ljust(163 * 26 * 16, b"\xff")
        header = b"T98FDDIMAGE.R0".ljust(272, b"\0") + struct.pack("<IBB10x", 68112, 0, 2)
        return header + table + bytes(16) + raw
    if container == "r1.nfd":
        # The first sector has one other reading, and its track a special one of 7 bytes.
        rows = [[struct.pack("<HH12x", sectors, 0), *(i.ljust(16, b"\0") for i in t)] for t in ids]
        rows[0][0], rows[0][1] = (
            struct.pack("<HH12x", sectors, 1),
            ids[0][0] + b"\0" * 6 + b"\1" * 6,
        )
        rows[0].append(struct.pack("<10xI2x", 7))
        starts, table = b"", b""
        for row in rows:
            starts += struct.pack("<I", 960 + len(table))
            table += b"".join(row)
        header = b"T98FDDIMAGE.R1".ljust(272, b"\0") + struct.pack(
            "<IBB10x", 960 + len(table), 0, 2
        )
        end = sectors * size
        body = raw[:size] + bytes(size) + raw[size:end] + bytes(7) + raw[end:]
        return (header + starts).ljust(960, b"\0") + table + body
    return raw
