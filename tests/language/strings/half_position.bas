10 ' A half rounds up, in a variable as in a constant
20 A=.5:PRINT MID$("ABC",A,1);MID$("ABC",.5,1);INSTR(A,"ABC","A")
30 A#=.5:PRINT MID$("ABC",A#,1);KMID$("ABC",A,1)
