10 ' Two-dimensional arrays, with single subscripts: a matrix product
20 N=2
30 DIM A(49,49),B(49,49),C(49,49)
40 FOR I=0 TO 49:FOR J=0 TO 49:A(I,J)=(I+J)/8:B(I,J)=(I-J)/4+1:NEXT J:NEXT I
50 FOR P=1 TO N*16
60 FOR I=0 TO 49:FOR J=0 TO 49:S=0
70 FOR K=0 TO 49:S=S+A(I,K)*B(K,J):NEXT K
80 C(I,J)=S
90 NEXT J:NEXT I:NEXT P
100 PRINT C(7,11)+C(49,0)
