# The system calls of emulated.c, and its call with junk in the other registers and in the stack.
	.text
	.globl	system_call, call_with_junk, __jasmin_syscall_randombytes__

# The further arguments are those of an anonymous private mapping.
system_call:
	mv	a7, a3
	li	a3, 0x22
	li	a4, -1
	li	a5, 0
	ecall
	ret

	.macro	each_kept action
	.set	slot, 0
	.irp	register, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, gp, tp
	\action	\register
	.set	slot, slot + 4
	.endr
	.endm

	.macro	spoil register
	sw	\register, slot(sp)
	addi	\register, t0, slot
	.endm

	.macro	compare register
	addi	t3, t0, slot
	xor	t3, t3, \register
	or	t1, t1, t3
	lw	\register, slot(sp)
	.endm

call_with_junk:
	addi	sp, sp, -64
	sw	ra, 56(sp)
	sw	a0, 60(sp)
	sw	sp, stack_pointer, t0
	lw	t0, 4(a0)
	li	t1, -16384
	add	t1, t1, sp
1:	sw	t0, (t1)
	addi	t1, t1, 4
	bne	t1, sp, 1b
	each_kept spoil
	.irp	register, t1, t2, t3, t4, t5, t6
	mv	\register, t0
	.endr
	lw	ra, (a0)
	.irp	index, 7, 6, 5, 4, 3, 2, 1, 0
	lw	a\index, 12 + 4 * \index(a0)
	.endr
	jalr	ra
	lw	t2, stack_pointer
	xor	t1, t2, sp
	mv	sp, t2
	lw	t2, 60(sp)
	lw	t0, 4(t2)
	each_kept compare
	sw	t1, 8(t2)
	sw	a0, 12(t2)
	sw	a1, 16(t2)
	lw	ra, 56(sp)
	addi	sp, sp, 64
	ret

# Traps if the stack is misaligned, and leaves junk wherever a function of C may.
__jasmin_syscall_randombytes__:
	andi	t0, sp, 15
	beqz	t0, 2f
	unimp
1:	addi	a1, a1, -1
	add	t0, a0, a1
	li	t1, 0x5a
	sb	t1, (t0)
2:	bnez	a1, 1b
	.irp	register, t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7
	li	\register, -99
	.endr
	ret

	.lcomm	stack_pointer, 4
