"""PUT@ keeps the pictures that it has decoded, and always draws what the array now holds."""

import pytest


@pytest.mark.parametrize(("size", "count"), [(4, 150), (70, 5), (100, 6), (175, 1)])
def test_many_pictures_from_one_array_are_put_again_and_again(run, size, count):
    """There are more pictures, or more bytes, than the cache holds, and they change."""
    words = 2 + ((size + 7) // 8 * size * 4 + 1) // 2
    machine = run(f"""DIM A%({words * count})
        FOR P=0 TO 2:FOR I=0 TO {count - 1}
        LINE(0,0)-({size - 1},{size - 1}),(I+P) MOD 8,BF
        GET@(0,0)-({size - 1},{size - 1}),A%(I*{words})
        NEXT:FOR J=1 TO 3:FOR I=0 TO {count - 1}:PUT@(300,0),A%(I*{words}),PSET
        GOOD=GOOD-(POINT({299 + size},{size - 1})=(I+P) MOD 8)
        NEXT I,J,P""")
    assert machine["GOOD"] == 9 * count
