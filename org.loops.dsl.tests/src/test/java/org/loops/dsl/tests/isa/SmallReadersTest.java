package org.loops.dsl.tests.isa;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.tests.harness.Emulator;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.tests.machine.Listings;

/**
 * Holds the readers of the 32-bit processors to the assembler. {@link EmulatedRowsTest} shows that
 * a printed row does what it says, so a line is read rightly if its row prints as the same code.
 */
class SmallReadersTest {
  private static final String THUMB = ".syntax unified\n.thumb\n";
  private static final String DATA = "\n.section .rodata\n.Lc:\n.quad 1\n";

  @Test
  void riscvIsReadAsItIsAssembled() {
    assertSameCode(
        Processor.RISCV,
        """
        sub x5, zero, x31 # a comment; with "quotes
        sltiu a0, s11, -2048
        srai  t6, ra, 0x1f
        li a7, 0xfffff800
        li s0, -2147483648
        lla a1, .Lc+4
        lbu a1, .Lc-1
        lh a2, (sp)
        sb x0, 2047(s1)
        mulhsu a0, a1, a2
        bgeu zero, a0, .Lf
        call .Lf
        j .Lf
        ret""");
  }

  @Test
  void thumbIsReadAsItIsAssembled() {
    assertSameCode(
        Processor.ARM_M4,
        """
        push {r4,r8, lr} @ a comment; with "quotes
        adds r0, r1, #0xff00ff00
        rsb r0, r1, r12, asr #32
        mvn r9, r2, ror #3
        lsrs r0, r1, r2
        mov r3, #65535
        movt r3, #1
        muls r0, r1
        umlal r0, r1, r2, r3
        sxth r0, r1
        uxtb r0, r1, ror #24
        bfi r0, r1, #4, #28
        teq r0, #0
        ldrsh r0, [r1, #-255]
        strb r0, [sp,r2, lsl #3]
        ldrd r2, r0, [r0, #-1020]
        stm r0, {r1, r9}
        it hi
        addshi r0, r0, r1, lsl #2
        it ls; ldrls r0, [r1]
        movw r5, #:lower16:(.Lc+4 - . - 12)
        movt r5, #:upper16:(.Lc+4 - . - 8); add r5, pc
        bls .Lf
        it lt; blt .Lf
        bl .Lf
        pop {r4, lr}
        pop {r4, pc}
        bx lr""");
  }

  @Test
  void eachInstructionOfAnItBlockHasItsOwnCondition() {
    String block = "itet lt\nmovlt r0, #1\nmovge r0, #2\naddlt r1, r1, r0\nbx lr";
    assertThat(reprinted(Processor.ARM_M4, block).replace('\t', ' '))
        .isEqualTo("it lt; movlt r0, #1\nit ge; movge r0, #2\nit lt; addlt r1, r1, r0\nbx lr");
  }

  /** A slash is a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RISCV  | li gp, 0                     | no register
          RISCV  | mv x4, a0                    | no register
          RISCV  | addi zero, a0, 1             | no register
          RISCV  | add a0, a0, 0                | no register
          RISCV  | addi a0, a0, 2048            | not from -2048 to 2047
          RISCV  | slli a0, a0, 32              | not from 0 to 31
          RISCV  | li a0, 0x100000000           | not from
          RISCV  | li a0, 010                   | no decimal
          RISCV  | lw a0, %lo(.Lc)(a0)          | no operand
          RISCV  | sw a0, .Lc                   | no operand
          RISCV  | lla a0, .Lc+-4               | no operand
          RISCV  | lla a0, .Lf/ret              | label of a constant
          RISCV  | call t0, .Lf                 | these operands
          RISCV  | jr a0                        | no instruction
          RISCV  | .option rvc                  | cannot read
          RISCV  | nop; li a0, 0                | only one statement
          RISCV  | bne a0, a1, .Lf              | runs on
          ARM_M4 | moveq r0, #1                 | no instruction
          ARM_M4 | it eq; movne r0, #1          | has the condition `eq`
          ARM_M4 | it eq; mov r0, #1            | has the condition `eq`
          ARM_M4 | it eq/.Lx:/moveq r0, #1      | IT block must end
          ARM_M4 | it eq/.p2align 3/moveq r0, #1 | IT block must end
          ARM_M4 | itt eq; beq .Lf; moveq r0, #1 | last of its IT block
          ARM_M4 | it eq; popeq {pc}            | no instruction
          ARM_M4 | it eq; mulseq r0, r1         | these operands
          ARM_M4 | adds r0, r0, #0xfffffffe     | these operands
          ARM_M4 | cmp r0, #-1                  | not from
          ARM_M4 | lsl r0, r0, #32              | these operands
          ARM_M4 | add r0, r0, r1, lsl r2       | these operands
          ARM_M4 | uxtb r0, r1, lsl #8          | these operands
          ARM_M4 | ubfx r0, r1, #8, #25         | these operands
          ARM_M4 | umull r0, r0, r1, r2         | these operands
          ARM_M4 | and sp, sp, #0xff            | stack pointer
          ARM_M4 | mov pc, r0                   | no operand
          ARM_M4 | bx r0                        | no instruction
          ARM_M4 | ldr r0, =1                   | no operand
          ARM_M4 | ldr r0, [r1, #-256]          | these operands
          ARM_M4 | ldrd r0, r1, [r2, #2]        | these operands
          ARM_M4 | pop {r5, r4}                 | order of their numbers
          ARM_M4 | pop {lr, pc}                 | no operand
          ARM_M4 | movw r0, #:lower16:(.Lc - . - 8) | no operand
          ARM_M4 | movw r0, #:lower16:(.Lc - . - 12); add r0, pc | must come before
          ARM_M4 | nop; .byte 0                 | no instruction
          ARM_M4 | .thumb; nop                  | only one statement
          ARM_M4 | .arm                         | cannot read
          ARM_M4 | .syntax divided              | cannot read
          ARM_M4 | g:/bx lr                     | %function
          """)
  void whatIsNotFullyUnderstoodIsRefused(Processor processor, String lines, String complaint) {
    String text = file(processor, lines.replace('/', '\n'));
    assertThat(assertThrows(Refusal.class, () -> read(processor, text)))
        .hasMessageThat()
        .contains(complaint);
  }

  @Test
  void thumbCodeMustSayThatItIs() {
    assertThat(assertThrows(Refusal.class, () -> read(Processor.ARM_M4, ".thumb\nbx lr")))
        .hasMessageThat()
        .contains(".syntax unified");
  }

  private static String file(Processor processor, String lines) {
    return (processor == Processor.ARM_M4 ? THUMB : "") + ".Lf:\n" + lines + DATA;
  }

  private static AssemblyListing read(Processor processor, String text) {
    return processor.backEnd().reader(Platform.LINUX).read(new SourceFile("test.s", text));
  }

  private static String reprinted(Processor processor, String lines) {
    AssemblySyntax syntax = processor.backEnd().syntax(Platform.LINUX, false);
    return read(processor, file(processor, lines)).code().stream()
        .map(
            line ->
                new MachineInstruction(
                    new Opcode.Native(line.row()), line.outputs(), line.inputs(), Listings.SITE))
        .map(each -> syntax.instruction(each, to -> to instanceof Operand.Label ? ".Lf" : ".Lc"))
        .collect(joining("\n"));
  }

  private static void assertSameCode(Processor processor, String lines) {
    assertThat(assembled(processor, reprinted(processor, lines)))
        .isEqualTo(assembled(processor, lines));
  }

  private static String assembled(Processor processor, String lines) {
    Path text = Tools.write(Tools.directory().resolve("code.s"), file(processor, lines));
    Path object = text.resolveSibling("code.o");
    Emulator.of(processor.toString()).compile("-c", "-o", object, text);
    return Tools.succeed("readelf", "-r", "-x", ".text", object);
  }
}
