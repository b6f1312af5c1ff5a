"""The layout of graphics memory, and of the state that native code needs to draw.

Memory has one byte to a dot, holding a bit for each plane. The state is an array of floats and one
of integers, indexed by the names below. Kernels and the inline PSET and POINT work on these alone.
"""

WIDTH = 640
HEIGHT = 400
PLANE_BYTES = 0x8000
BANK_DOTS = PLANE_BYTES * 8
"""A little more than the picture, as on the original."""

(
    LAST_X,  # The last point, in world coordinates.
    LAST_Y,
    SCALE_X,  # The physical x is floor(world x * SCALE_X + OFFSET_X).
    SCALE_Y,
    OFFSET_X,
    OFFSET_Y,
    WORLD_X,  # Of the viewport's top left.
    WORLD_Y,
    MAPPING_COUNT,
) = range(9)
(
    LEFT,  # The viewport, edges included.
    TOP,
    RIGHT,
    BOTTOM,
    PAGE,  # Where the active page starts in memory.
    COLOURS,  # A palette number must be less than this.
    FOREGROUND,
    BACKGROUND,
    KEEP,  # A dot becomes: old & KEEP | min(colour, LARGEST) * UNIT.
    LARGEST,  # It reads back as: old // UNIT & LARGEST.
    UNIT,
    USED,  # Not 0 once anything has been drawn.
    PAGE_HEIGHT,
    REGISTER_COUNT,
) = range(14)
