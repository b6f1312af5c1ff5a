10 ' Integers: sums of greatest common divisors
20 N=2
30 FOR P=1 TO N:S%=0
40 FOR I%=1 TO 600:FOR J%=1 TO 600
50 A%=I%:B%=J%
60 WHILE B%>0
70 T%=(A% MOD B%):A%=B%:B%=T%
80 WEND
90 S%=((S%+A%) MOD 10007)
100 NEXT J%:NEXT I%:NEXT P
110 PRINT S%
