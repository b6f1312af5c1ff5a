"""The answers of HELP to words that are not keywords, such as SPRITE or MUSIC."""

from n88py.messages import Message, off_the_web

_PICTURE = Message("Outside BASIC, the command n88py picture turns a PNG file into a listing.")
_BY_WORDS = {
    "GAME ANIMATION ANIMATE MOVE FRAME": """\
A game is a loop that reads the keys, moves things, draws them and waits.
INKEY$ gives a key that was typed, and INP tells which keys are down.
PUT@ draws a sprite, and POINT tells what it is about to hit.
RND gives a random number, and PLAY makes a sound.
SCREEN draws on one page while it shows the other, so nothing flickers.
WAIT holds the loop until the monitor's next frame.
LOAD "9:SWARM" gives you a whole game to read.""",
    "SPRITE PICTURE IMAGE BITMAP MASK COLLISION": f"""\
A sprite is a small picture that is kept in an array.
DIM makes the array, and GET@ copies a part of the screen into it.
PUT@ draws the sprite anywhere, and POINT tells what it is about to hit.
BSAVE and BLOAD keep a whole screen in files.
{off_the_web(_PICTURE)}""".rstrip(),
    "MUSIC SOUND TUNE SONG NOTE MELODY AUDIO MML": """\
PLAY plays notes, as in PLAY "CDEFG". BEEP gives one plain tone.
VOICE changes an instrument.
ON PLAY GOSUB lets a tune go on while a game runs.""",
    "GRAPHIC DRAWING PLOT PIXEL DOT BOX RECTANGLE SHAPE FILL": """\
PSET draws a dot, LINE a line or a box, and CIRCLE a circle.
PAINT fills a shape, and DRAW follows a string of moves.
COLOR chooses the colours, and CLS clears the screen.
SCREEN chooses the mode, and WINDOW gives you coordinates of your own.""",
    "COLOUR PALETTE": """\
COLOR chooses the colour of the text, and COLOR= changes the palette.
PSET, LINE, CIRCLE and PAINT each take a colour from 0 to 7.""",
    "KEYBOARD JOYSTICK GAMEPAD ARROW ASK": """\
INPUT asks for an answer, and INPUT$ waits for one key.
INKEY$ gives a key without waiting, and INP tells which keys are down.
A gamepad presses keys too. MOUSE reads the mouse.""",
    "TEXT CURSOR OUTPUT": """\
PRINT shows text and numbers, and LOCATE chooses where.
COLOR chooses the colour, and CLS clears the screen.
WIDTH and CONSOLE change the layout of the screen.""",
    "LOOP REPEAT": """\
FOR and NEXT repeat some lines a number of times.
WHILE and WEND repeat them for as long as a condition holds.
GOTO jumps to any line.""",
    "SUBROUTINE FUNCTION PROCEDURE SUB": """\
GOSUB runs a subroutine, and RETURN comes back from it.
DEF FN gives a name to a formula.""",
    "RANDOM DICE": """\
RND gives a number from 0 up to 1, so INT(RND*6)+1 throws a die.
RANDOMIZE makes the numbers differ from one run to the next.""",
    "DELAY PAUSE TIMER CLOCK": """\
SLEEP waits for some milliseconds, and WAIT for the monitor's next frame.
INPUT$ waits for a key. TIME$ and DATE$ read the clock.""",
    "ARRAY VARIABLE TABLE": """\
LET gives a variable a value. A name that ends in $ holds a string.
DIM makes an array, and READ can fill it from DATA.
DEFINT makes variables whole numbers, which are faster.""",
    "FILE DISK FOLDER": """\
SAVE and LOAD keep a program, FILES lists a drive, and KILL deletes a file.
OPEN opens a data file, which PRINT writes and INPUT reads. CLOSE closes it.""",
    "MATH NUMBER ROUND": """\
INT, FIX and CINT make whole numbers, and ABS takes the sign away.
SQR, EXP, LOG, SIN, COS, TAN and ATN are the usual functions.
HELP OPERATORS lists the signs, such as ^ and MOD.""",
    "MENU REWIND STATE SLOT VOLUME EDITOR": """\
The menu can save a game, rewind it, set the volume and open the code view.
On a keyboard, F12 opens the menu. SAVE and LOAD keep the program itself.""",
    "QUIT EXIT BYE": "END ends a program, and SYSTEM ends BASIC.",
}
GUIDES = {word: guide for words, guide in _BY_WORDS.items() for word in words.split()}
