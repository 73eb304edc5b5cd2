package org.loops.dsl.riscv.isa;

import static org.loops.dsl.riscv.isa.RiscvRegister.A0;
import static org.loops.dsl.riscv.isa.RiscvRegister.A1;
import static org.loops.dsl.riscv.isa.RiscvRegister.A7;
import static org.loops.dsl.riscv.isa.RiscvRegister.S0;
import static org.loops.dsl.riscv.isa.RiscvRegister.S1;
import static org.loops.dsl.riscv.isa.RiscvRegister.S11;
import static org.loops.dsl.riscv.isa.RiscvRegister.S2;

import com.google.common.collect.ImmutableSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;

/** The calling convention of RV32, as far as it uses registers. */
public enum Ilp32 implements Abi {
  CONVENTION;

  @Override
  public Optional<List<Register>> arguments(List<Bank> banks) {
    return first(banks.size(), List.copyOf(EnumSet.range(A0, A7)));
  }

  @Override
  public Optional<List<Register>> results(List<Bank> banks) {
    return first(banks.size(), List.of(A0, A1));
  }

  private static Optional<List<Register>> first(int count, List<Register> registers) {
    return count <= registers.size() ? Optional.of(registers.subList(0, count)) : Optional.empty();
  }

  @Override
  public Set<Register> calleeSaved() {
    return ImmutableSet.<Register>builder().add(S0, S1).addAll(EnumSet.range(S2, S11)).build();
  }

  @Override
  public int savedBits(Register register) {
    return Integer.SIZE;
  }

  @Override
  public int stackAlignment() {
    return 16;
  }

  @Override
  public int shadowBytes() {
    return 0;
  }
}
