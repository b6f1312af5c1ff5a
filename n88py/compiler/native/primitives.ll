; The primitives that need a loop or CPython's API. A function gets only the ones that it names,
; so each stands in a paragraph of its own.

declare ptr @PyBytes_FromStringAndSize(ptr, i64)

declare i64 @PyBytes_Size(ptr)

declare ptr @PyErr_Occurred()

declare double @PyFloat_AsDouble(ptr)

declare ptr @PyFloat_FromDouble(double)

declare i64 @PyLong_AsLongLong(ptr)

declare void @Py_DecRef(ptr)

declare void @Py_IncRef(ptr)

declare ptr @_PyObject_CallFunction_SizeT(ptr, ptr, ...)

; Puts a new reference in a slot, and releases the old one. False if there is no new one.
define internal i1 @replace(ptr %slot, ptr %new) {
  %made = icmp ne ptr %new, null
  br i1 %made, label %swap, label %done
swap:
  %old = load ptr, ptr %slot
  store ptr %new, ptr %slot
  call void @Py_DecRef(ptr %old)
  br label %done
done:
  ret i1 %made
}

; Serves a safepoint, with the work in its slot. Gives the next limit, or NaN if that raised.
define internal double @serve(ptr %function, ptr %slot, double %work) {
  %boxed = call ptr @PyFloat_FromDouble(double %work)
  call i1 @replace(ptr %slot, ptr %boxed)
  %result = call ptr (ptr, ptr, ...) @_PyObject_CallFunction_SizeT(ptr %function, ptr null)
  %served = icmp ne ptr %result, null
  br i1 %served, label %done, label %raised
done:
  %limit = call double @PyFloat_AsDouble(ptr %result)
  call void @Py_DecRef(ptr %result)
  ret double %limit
raised:
  ret double 0x7FF8000000000000
}

define internal i64 @seek(ptr %buffer, i64 %start, i64 %key) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i64 [%start, %entry], [%below, %loop]
  %at = getelementptr i64, ptr %buffer, i64 %i
  %element = load i64, ptr %at
  %other = icmp ne i64 %element, %key
  %positive = icmp sgt i64 %element, 0
  %on = and i1 %other, %positive
  %below = sub i64 %i, 1
  br i1 %on, label %loop, label %done
done:
  ret i64 %i
}

; Negative, zero or positive, as the first string sorts before, with or after the second.
define internal i64 @compare(ptr %a, i64 %m, ptr %b, i64 %n) {
entry:
  %shorter = icmp ult i64 %m, %n
  %count = select i1 %shorter, i64 %m, i64 %n
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %bytes]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %bytes, label %lengths
bytes:
  %pa = getelementptr i8, ptr %a, i64 %i
  %pb = getelementptr i8, ptr %b, i64 %i
  %x = load i8, ptr %pa
  %y = load i8, ptr %pb
  %next = add i64 %i, 1
  %same = icmp eq i8 %x, %y
  br i1 %same, label %loop, label %differ
differ:
  %before = icmp ult i8 %x, %y
  %sign = select i1 %before, i64 -1, i64 1
  ret i64 %sign
lengths:
  %difference = sub i64 %m, %n
  ret i64 %difference
}

define internal i64 @find(ptr %text, i64 %m, ptr %sought, i64 %n, i64 %start) {
entry:
  %last = sub i64 %m, %n
  %first = load i8, ptr %sought
  %empty = icmp eq i64 %n, 0
  br label %loop
loop:
  %i = phi i64 [%start, %entry], [%next, %glance], [%next, %whole]
  %room = icmp sle i64 %i, %last
  br i1 %room, label %glance, label %absent
glance:
  %at = getelementptr i8, ptr %text, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %begins = icmp eq i8 %byte, %first
  %likely = or i1 %begins, %empty
  br i1 %likely, label %whole, label %loop
whole:
  %order = call i64 @compare(ptr %at, i64 %n, ptr %sought, i64 %n)
  %same = icmp eq i64 %order, 0
  br i1 %same, label %found, label %loop
found:
  ret i64 %i
absent:
  ret i64 -1
}

; Writes digits backwards from %end, and gives their count.
define internal i64 @digits(ptr %end, i64 %number, i64 %base) alwaysinline {
entry:
  br label %loop
loop:
  %rest = phi i64 [%number, %entry], [%higher, %loop]
  %offset = phi i64 [-1, %entry], [%next, %loop]
  %higher = udiv i64 %rest, %base
  %digit = urem i64 %rest, %base
  %letter = icmp ugt i64 %digit, 9
  %zero = select i1 %letter, i64 55, i64 48
  %code = add i64 %digit, %zero
  %byte = trunc i64 %code to i8
  %at = getelementptr i8, ptr %end, i64 %offset
  store i8 %byte, ptr %at
  %next = sub i64 %offset, 1
  %more = icmp ne i64 %higher, 0
  br i1 %more, label %loop, label %done
done:
  %count = sub i64 0, %offset
  ret i64 %count
}

; Fifteen digits and their power of ten are both exact, so the quotient is correctly rounded.
define internal double @from_digits(ptr %text, i64 %length) {
entry:
  br label %spaces
spaces:
  %s = phi i64 [0, %entry], [%past, %spaces]
  %at_first = getelementptr i8, ptr %text, i64 %s
  %first = load i8, ptr %at_first
  %past = add i64 %s, 1
  %inside = icmp ult i64 %s, %length
  %blank = icmp eq i8 %first, 32
  %skip = and i1 %blank, %inside
  br i1 %skip, label %spaces, label %signed
signed:
  %minus = icmp eq i8 %first, 45
  %start = select i1 %minus, i64 %past, i64 %s
  %sign = select i1 %minus, double -1.0, double 1.0
  br label %loop
loop:
  %i = phi i64 [%start, %signed], [%next, %digit], [%next, %point]
  %value = phi i64 [0, %signed], [%longer, %digit], [%value, %point]
  %count = phi i64 [0, %signed], [%counted, %digit], [%count, %point]
  %scale = phi i64 [0, %signed], [%scaled, %digit], [1, %point]
  %whole = icmp eq i64 %scale, 0
  %more = icmp ult i64 %i, %length
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %code = zext i8 %byte to i64
  %figure = sub i64 %code, 48
  %decimal = icmp ult i64 %figure, 10
  br i1 %decimal, label %digit, label %point
digit:
  %tens = mul i64 %value, 10
  %longer = add i64 %tens, %figure
  %scaled = mul i64 %scale, 10
  %counted = add i64 %count, 1
  %short = icmp ult i64 %counted, 16
  br i1 %short, label %loop, label %other
point:
  %dot = icmp eq i8 %byte, 46
  %only = and i1 %dot, %whole
  br i1 %only, label %loop, label %other
done:
  %none = icmp eq i64 %count, 0
  br i1 %none, label %other, label %number
number:
  %divisor = select i1 %whole, i64 1, i64 %scale
  %x = sitofp i64 %value to double
  %y = sitofp i64 %divisor to double
  %size = fdiv double %x, %y
  %result = fmul double %size, %sign
  ret double %result
other:
  ret double 0x7FF0000000000000
}
