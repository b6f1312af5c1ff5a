10 ' A report by PRINT USING
20 N=2
30 F$="##### & & ###,###.## ##.####"
40 FOR P=1 TO N*100:FOR I=1 TO 1000
50 PRINT USING F$;I;"PEN";I*12.5+P;SQR(I):C=C+1
60 NEXT I,P
70 PRINT C
