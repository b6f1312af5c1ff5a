10 ' GW-BASIC copies byte by byte, from the left.
20 A$="12345678":MID$(A$,4)=A$:PRINT A$
30 A$="12345678":MID$(A$,1)=A$:PRINT A$
40 A$="12345678":MID$(A$,4)=A$+"":PRINT A$
50 B$(1)="12345678":B$(2)=B$(1):I=1
60 MID$(B$(2),3)=B$(I):MID$(B$(1),3,3)=B$(I):PRINT B$(1):PRINT B$(2)
70 PRINT .;.+1
