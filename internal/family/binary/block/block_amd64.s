//go:build !purego

#include "textflag.h"

// PLACES gathers the signs of the 16 numbers in two registers into AX.
#define PLACES(low, high) \
	VMOVMSKPS low, AX;  \
	VMOVMSKPS high, CX; \
	SHLL      $8, CX;   \
	ORL       CX, AX

TEXT ·Find(SB), NOSPLIT, $0-20
	CMPB         ·hasAVX2(SB), $0
	JEQ          twin
	MOVQ         b+0(FP), SI
	MOVL         node+8(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPCMPEQD     (SI), Y0, Y1
	VPCMPEQD     32(SI), Y0, Y2
	PLACES(Y1, Y2)
	VZEROUPPER
	MOVL         AX, ret+16(FP)
	RET

twin:
	JMP ·findInGo(SB)

// MATCH marks, in two registers, the places of Y0 and Y1 that equal one node of b.
#define MATCH(offset, low, high) \
	VPBROADCASTD offset(DI), Y2; \
	VPCMPEQD     Y2, Y0, Y3;     \
	VPCMPEQD     Y2, Y1, Y2;     \
	VPOR         Y3, low, low;   \
	VPOR         Y2, high, high

// Two pairs of registers take turns, so that each waits for half as many results.
#define MATCH4(offset) \
	MATCH(offset, Y4, Y5);   \
	MATCH(offset+4, Y6, Y7); \
	MATCH(offset+8, Y4, Y5); \
	MATCH(offset+12, Y6, Y7)

TEXT ·Meet(SB), NOSPLIT, $0-20
	CMPB    ·hasAVX2(SB), $0
	JEQ     twin
	MOVQ    a+0(FP), SI
	MOVQ    b+8(FP), DI
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPXOR   Y4, Y4, Y4
	VPXOR   Y5, Y5, Y5
	VPXOR   Y6, Y6, Y6
	VPXOR   Y7, Y7, Y7
	MATCH4(0)
	MATCH4(16)

	// In a sparse graph, b is nearly always half empty.
	CMPL 32(DI), $0
	JLT  gather
	MATCH4(32)
	MATCH4(48)

gather:
	VPOR    Y6, Y4, Y4
	VPOR    Y7, Y5, Y5

	// Empty places are negative, and match each other.
	VPANDN Y4, Y0, Y4
	VPANDN Y5, Y1, Y5
	PLACES(Y4, Y5)
	VZEROUPPER
	MOVL   AX, ret+16(FP)
	RET

twin:
	JMP ·meetInGo(SB)

TEXT ·Fetch(SB), NOSPLIT, $0-32
	MOVQ       a+0(FP), AX
	PREFETCHT0 (AX)
	MOVQ       b+8(FP), AX
	PREFETCHT0 (AX)
	MOVQ       c+16(FP), AX
	PREFETCHT0 (AX)
	MOVQ       d+24(FP), AX
	PREFETCHT0 (AX)
	RET
