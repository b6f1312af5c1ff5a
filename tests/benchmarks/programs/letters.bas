10 ' Strings: a Caesar cipher, reversal and searching
20 N=2
30 T$="THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG"
40 FOR P=1 TO N*15000:U$="":V$=""
50 FOR I=1 TO LEN(T$):C$=MID$(T$,I,1)
60 IF C$<>" " THEN C$=CHR$(65+((ASC(C$)-62) MOD 26))
70 U$=U$+C$:V$=C$+V$
80 NEXT I
90 R#=R#+INSTR(U$,"IRA")+ASC(RIGHT$(V$,1)):T$=U$
100 NEXT P
110 PRINT R#
