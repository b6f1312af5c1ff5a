10 ' Blanks among the digits do not count, wherever they stand
20 FOR I=1 TO 9:READ A$:PRINT VAL(A$);:NEXT
30 DATA "12   "," -1.5  ","1 2","- 3","4. "," . ","5 -6","--7","   "
