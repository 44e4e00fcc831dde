#include "textflag.h"

// func lines(p unsafe.Pointer, n uintptr)
TEXT ·lines(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ n+8(FP), BX
	LEAQ -1(AX)(BX*1), BX // the last byte

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JLT        next
	PREFETCHT0 (BX)
	RET

// func four(a, b, c, d unsafe.Pointer)
TEXT ·four(SB), NOSPLIT, $0-32
	MOVQ       a+0(FP), AX
	PREFETCHT0 (AX)
	MOVQ       b+8(FP), AX
	PREFETCHT0 (AX)
	MOVQ       c+16(FP), AX
	PREFETCHT0 (AX)
	MOVQ       d+24(FP), AX
	PREFETCHT0 (AX)
	RET
