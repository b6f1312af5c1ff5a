10 ' A picture of 16x16 dots, put again and again
20 N=2
30 DIM A%(99):CIRCLE(8,8),7,6,,,,F:GET@(0,0)-(15,15),A%:FOR P=1 TO N*100:FOR I=0 TO 399
40 PUT@(I+20,I\2+20),A%,PSET:C=C+1
50 NEXT I,P
60 PRINT C
