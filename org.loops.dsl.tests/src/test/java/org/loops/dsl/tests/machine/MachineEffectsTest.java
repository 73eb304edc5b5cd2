package org.loops.dsl.tests.machine;

import static com.google.common.truth.Truth.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.Clobbers;
import org.loops.dsl.machine.MachineEffects;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Register;

class MachineEffectsTest {
  private static final Operand RAX = new Operand.Physical(X86Register.RAX);
  private static final Operand.Memory CELL =
      Operand.Memory.at(new Operand.Physical(X86Register.RDI), 8);

  @Test
  void anUpdateOfMemoryReadsItsAddressAndTheCarry() {
    MachineEffects effects = Listings.row("ADC_32", CELL, CELL, RAX).effects();
    assertThat(Set.copyOf(effects.registersRead()))
        .containsExactly(X86Register.RDI, X86Register.RAX);
    assertThat(effects.registersWritten()).isEmpty();
    assertThat(effects.flagsRead().toString()).isEqualTo("[CF]");
    assertThat(effects.flagsWritten()).hasSize(5);
    assertThat(effects.loads()).containsExactly(new MachineEffects.Access(CELL, 32));
    assertThat(effects.stores()).isEqualTo(effects.loads());
  }

  @Test
  void aStoreReadsItsAddress() {
    assertThat(Listings.row("MOV_64", CELL, RAX).effects().registersRead())
        .containsExactly(X86Register.RDI, X86Register.RAX);
  }

  @Test
  void anAddressAloneIsNoLoad() {
    MachineEffects effects = Listings.row("LEA_64", RAX, CELL).effects();
    assertThat(effects.loads()).isEmpty();
    assertThat(effects.registersWritten()).containsExactly(X86Register.RAX);
  }

  @Test
  void aCallClobbersWhatItsCalleesWrite() {
    Clobbers clobbers = new Clobbers(X86.TARGET, Set.of(X86Register.R11, X86Register.RSP));
    clobbers.add(
        Listings.function(
            "f",
            Listings.block(
                new Block.Leave(),
                Listings.row("MOV_64", RAX, CELL),
                Listings.pseudo(new Opcode.SystemCall("c")))));
    assertThat(clobbers.of(Listings.pseudo(new Opcode.Call("f"))))
        .containsExactly(X86Register.RAX, X86Register.R11);
  }
}
