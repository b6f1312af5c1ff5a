10 INPUT A#:B#=A#:FOR I=1 TO 39:B#=B#*A#:NEXT
20 C#=B#+A#:PRINT C#-B#:'3^40 is near 2^63, so 3 is lost beside it
