10 ' The kanji functions. The peers have none, and count bytes in a text of as many characters
20 N=2
30 T$="今日は晴れです。明日はN88の雨でしょう":FOR P=1 TO N*10000:FOR I=1 TO KLEN(T$)
40 S#=S#+KINSTR(T$,KMID$(T$,I,2))
50 NEXT I,P
60 PRINT S#
