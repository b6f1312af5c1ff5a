10 A%=30000:B%=200:PRINT A%+A%;B%*B%;-A%-A%;A%*A%
20 A%=4097:D#=A%*A%:PRINT D#:'4097^2 is 16785409, one more than a single can hold
30 A%=-32768:PRINT -A%;ABS(A%);A%\-1
40 PRINT CINT(2.5);CINT(-2.5);CINT(32767.4);&HFFFF;&O17;&17;2.5%
50 A%=32767:A%=A%+1
