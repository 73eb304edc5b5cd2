package org.loops.dsl.tests.emit;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.machine.Listings.block;
import static org.loops.dsl.tests.machine.Listings.exchange;
import static org.loops.dsl.tests.machine.Listings.function;
import static org.loops.dsl.tests.machine.Listings.program;
import static org.loops.dsl.tests.machine.Listings.pseudo;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.MachineVerifier;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.tests.machine.Listings;
import org.loops.dsl.x86.finish.PseudoInstructions;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Register;

/** Few programs are so short of registers that they get an exchange, so these are made by hand. */
class PseudoInstructionsTest {
  @Test
  void generalRegistersAreExchangedWithoutWritingAFlag() {
    assertThat(exchanged(8, X86Register.RBP, X86Register.RCX))
        .containsExactly(
            "leal (%rcx,%rbp), %ebp",
            "notl %ecx",
            "leal 1(%rbp,%rcx), %ecx",
            "notl %ebp",
            "leal (%rcx,%rbp), %ebp",
            "notl %ebp",
            "ret")
        .inOrder();
  }

  @Test
  void vectorsAreExchangedAtTheirWidth() {
    assertThat(exchanged(256, X86Register.XMM1, X86Register.XMM9))
        .containsExactly(
            "vpxor %ymm9, %ymm1, %ymm1",
            "vpxor %ymm1, %ymm9, %ymm9", "vpxor %ymm9, %ymm1, %ymm1", "ret")
        .inOrder();
  }

  @Test
  void mmxRegistersAreExchangedWhole() {
    assertThat(exchanged(32, X86Register.MM0, X86Register.MM7))
        .containsExactly("pxor %mm7, %mm0", "pxor %mm0, %mm7", "pxor %mm7, %mm0", "ret")
        .inOrder();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PUSH", "POP", "JMP", "Jcc", "CALL", "RET", "EMMS", "PXOR"})
  void noIntrinsicNamesARowOfTheCompilersOwn(String name) {
    assertThat(X86.TARGET.resolve(name)).isEqualTo(new Resolution.Unknown());
    assertThat(X86.TARGET.families().stream().map(Family::name).toList()).doesNotContain(name);
  }

  private static List<String> exchanged(int bits, Register left, Register right) {
    Block block =
        block(
            new Block.Leave(),
            exchange(bits, new Operand.Physical(left), new Operand.Physical(right)),
            pseudo(new Opcode.Return()));
    MachineProgram expanded = PseudoInstructions.expand(program(function("f", block)));
    MachineVerifier.verify(expanded, MachineVerifier.Stage.FINISHED, X86.TARGET);
    return Listings.emitted(expanded, false).lines().stream()
        .filter(line -> line.site().isPresent())
        .map(line -> line.text().strip().replace('\t', ' '))
        .toList();
  }
}
