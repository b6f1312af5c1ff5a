10 ' String arrays, STR$ and VAL: an insertion sort of made-up names
20 N=2
30 DIM W$(300)
40 FOR P=1 TO N*50:X=P:R#=0
50 FOR I=1 TO 300:X=((X*13+7) MOD 1999)
60 W$(I)=CHR$(65+(X MOD 26))+CHR$(65+(X MOD 7))+MID$(STR$(X),2):NEXT I
70 FOR I=2 TO 300:K$=W$(I):J=I-1
80 IF W$(J)>K$ THEN W$(J+1)=W$(J):J=J-1:GOTO 80
90 W$(J+1)=K$:NEXT I
100 FOR I=1 TO 300:R#=R#+I*VAL(MID$(W$(I),3,9)):NEXT I
110 NEXT P
120 PRINT R#
