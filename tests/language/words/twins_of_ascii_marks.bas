10 PRINT “HELLO”;（1＋2）’ 行を表示
２０　Ａ＝5–3：ＦＯＲ I=1 TO A:PRINT I;:ＮＥＸＴ
30 IF 1&lt;2 THEN PRINT &quot;A&lt;B&quot;;&amp;H10
40 PRINT "“（”";“IT’S”
50 READ A$:PRINT A$:DATAＡ：Ｂ
60 IF 1≦2 THEN PRINT 7￥2
