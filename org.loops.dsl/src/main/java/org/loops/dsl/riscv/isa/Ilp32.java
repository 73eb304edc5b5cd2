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
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.RegisterAbi;

/** The calling convention of RV32, as far as it uses registers. */
public final class Ilp32 {
  public static final Abi CONVENTION =
      new RegisterAbi(
          List.copyOf(EnumSet.range(A0, A7)),
          List.of(A0, A1),
          ImmutableSet.<Register>builder().add(S0, S1).addAll(EnumSet.range(S2, S11)).build(),
          Integer.SIZE,
          16);

  private Ilp32() {}
}
