package org.loops.dsl.tests.isa;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.primitives.Bytes;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.read.ListingReader;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.tests.machine.Listings;
import org.loops.dsl.x86.emit.X86Syntax;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.read.X86Dialect;

/**
 * Holds the reader to the assembler. {@link InstructionTableTest} shows that the processor does
 * what a row says when it is printed, so a line is read rightly if its row prints as the same code.
 */
class X86ReaderTest {
  private static final String INTEL = ".intel_syntax noprefix\n";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachFormOfEachRowIsReadAsItWasPrinted(boolean intel) {
    Random random = new Random(3);
    List<String> lines =
        InstructionSet.all().stream()
            .flatMap(row -> Specimen.of(row, random).stream())
            .map(each -> print(each.instruction(Listings.SITE), intel))
            .toList();

    List<String> again = reprinted(String.join("\n", lines), intel, intel);

    assertThat(lines.size()).isGreaterThan(2000);
    assertThat(again.subList(0, lines.size())).containsExactlyElementsIn(lines).inOrder();
  }

  @Test
  void otherSpellingsAssembleToTheSameCode() {
    assertSameCode(
        false,
        """
        movq  -0x10( %rax , %r9 , 8 ) , %r15   # a comment; with "quotes
        leal (,%rcx,4), %r8d /* another */
        // and a third
        movb %sil, 0(%rbp,%rdx,1)
        addb $-1, %r10b
        andl $0xFFFFFFF0, %eax
        addq $0xfffffffffffffff0, %rsp
        movq $4294967296, %rdi
        movw $65535, -2147483648(%r13)
        mulxq %rcx, %rax, %rax
        pushq %r12
        vzeroupper""");
    assertSameCode(
        true,
        """
        mov r15, qword  ptr[ rax+r9 * 8-0x10 ]
        lea r8d, [rcx*4]
        lea rax, [rcx*2 + 1]
        mov byte ptr [rbp + rdx + 0], sil
        vpaddd ymm15, ymm8, ymmword ptr [rsp - 32]
        shl ax, cl
        pop rbx""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          rep stosq                            | no instruction
          lock addq $1, (%rax)                 | no instruction
          incq %rax; decq %rax                 | only one statement
          .Lx: incq %rax                       | line of its own
          .Lf:                                 | defined twice
          .byte 0x90                           | among the code
          .macro incq                          | cannot read
          .if 0                                | cannot read
          .set .Lc, 0                          | cannot read
          .code32                              | cannot read
          .intel_syntax                        | cannot read
          .p2align 4, 0xc3                     | cannot read
          .type f, @gnu_indirect_function      | cannot read
          .section .rodata                     | inside a function
          .section .data                       | read-only
          .cfi_endproc                         | runs on
          incq %rax /* more                    | no operand
          ~# 1 "f" ; incq %rax~                | not take this for a comment
          ~#NO_APP~                            | not take this for a comment
          addq $010, %rax                      | no decimal
          addq $1+1, %rax                      | no decimal
          addq $0x80000000, %rax               | these operands
          addb $256, %al                       | these operands
          addq %eax, %rax                      | these operands
          addq (%rax), (%rbx)                  | these operands
          shlq %dl, %rax                       | these operands
          xchgq %rax, %rax                     | these operands
          movq .Lc, %rax                       | these operands
          movb %ah, %al                        | no operand
          movq %fs:(%rax), %rax                | line of its own
          movq (%eax), %rax                    | part of an address
          movq (%rax,%rsp), %rax               | cannot be an index
          movq 8(%rip), %rax                   | part of an address
          movq 2147483648(%rax), %rax          | more than 32 bits
          leaq .Lf(%rip), %rax                 | label of a constant
          jmp *%rax                            | no operand
          jmp .Lc                              | neither
          call f                               | neither
          .globl g                             | no label of the code
          """)
  void whatIsNotFullyUnderstoodIsRefusedAtItsLine(String line, String complaint) {
    String text =
        "f:\n.Lf:\n.cfi_startproc\nnop\n"
            + line
            + "\nret\n.cfi_endproc\n.section .rodata\n.Lc:\n.quad 1\n";

    Diagnostic error = assertThrows(Refusal.class, () -> read(text)).diagnostic();

    assertThat(error.message()).contains(complaint);
    assertThat(error.span().line()).isEqualTo(complaint.equals("runs on") ? 4 : 5);
  }

  @Test
  void aCommentCannotHideALineBreak() {
    Refusal refusal = assertThrows(Refusal.class, () -> read("ret # one\rincq %rax\n"));

    assertThat(refusal).hasMessageThat().contains("U+000D");
  }

  @Test
  void intelsSyntaxNeedsTheWidthOfTheRow() {
    assertThrows(Refusal.class, () -> read(INTEL + "add rax, dword ptr [rbx]\nret"));
    assertThrows(Refusal.class, () -> read(INTEL + "inc [rbx]\nret"));
  }

  @Test
  void aConstantHasTheAlignmentThatItsPlaceEnsures() {
    AssemblyListing listing =
        read(".section .rodata\n.La:\n.short -2\n.Lb:\n.byte 1\n.p2align 3\n.Lc:\n.long 0x0100");

    assertThat(listing.data())
        .containsExactly(
            ".La", new AssemblyListing.Data(Bytes.asList(new byte[] {-2, -1}), 8),
            ".Lb", new AssemblyListing.Data(Bytes.asList(new byte[] {1, 0, 0, 0, 0, 0}), 2),
            ".Lc", new AssemblyListing.Data(Bytes.asList(new byte[] {0, 1, 0, 0}), 8));
  }

  private static AssemblyListing read(String text) {
    return new ListingReader(X86Dialect::new, true).read(new SourceFile("test.s", text));
  }

  private static String print(MachineInstruction instruction, boolean intel) {
    return new X86Syntax(intel, true).instruction(instruction, Object::toString);
  }

  private static List<String> reprinted(String lines, boolean wasIntel, boolean intel) {
    return read((wasIntel ? INTEL : "") + lines + "\nret").code().stream()
        .map(
            line ->
                new MachineInstruction(
                    new Opcode.Native(line.row()), line.outputs(), line.inputs(), Listings.SITE))
        .map(each -> print(each, intel))
        .toList();
  }

  /** What was read is printed in the other syntax, so that no mistake of order can cancel out. */
  private static void assertSameCode(boolean intel, String lines) {
    String again = String.join("\n", reprinted(lines, intel, !intel));

    assertThat(assembled(again, !intel)).isEqualTo(assembled(lines + "\nret", intel));
  }

  private static String assembled(String lines, boolean intel) {
    Path text =
        Tools.write(Tools.directory().resolve("code.s"), (intel ? INTEL : "") + lines + "\n");
    Path object = text.resolveSibling("code.o");
    Tools.succeed("as", "--fatal-warnings", "-o", object, text);
    return Tools.succeed("objdump", "-d", object).replace(object.toString(), "");
  }
}
