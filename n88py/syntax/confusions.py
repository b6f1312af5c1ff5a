"""The letters and digits that look alike in print, such as O and 0."""

from n88py.messages import Message

DIGIT_FOR_LETTER = {"O": "0", "I": "1", "L": "1", "Z": "2", "S": "5", "G": "6", "B": "8"}
_AS_DIGITS = str.maketrans(DIGIT_FOR_LETTER)


def outline(word: str) -> str:
    """Returns a spelling that is the same for all the words that look like this one."""
    return word.upper().translate(_AS_DIGITS)


def question(typed: str, meant: str) -> Message | None:
    """Asks about the first character in which two words differ, if those two look alike."""
    for own, other in zip(typed, meant, strict=False):
        if own.upper() == other.upper():
            continue
        if outline(own) != outline(other):
            return None
        if own.isdigit():
            return Message("is the digit {} the letter {}?", own, other)
        if other == "8":
            return Message("is the letter {} an 8?", own)
        return Message("is the letter {} a {}?", own, other)
    return None


def as_digits(typed: str) -> Message | None:
    """Asks whether the first letter in a word is a digit, if it looks like one."""
    return question(typed, outline(typed))


def as_letter(digit: str) -> Message | None:
    letters = (letter for letter, like in DIGIT_FOR_LETTER.items() if like == digit)
    return question(digit, next(letters, digit))
