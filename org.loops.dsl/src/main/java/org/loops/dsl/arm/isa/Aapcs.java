package org.loops.dsl.arm.isa;

import static org.loops.dsl.arm.isa.ArmRegister.R0;
import static org.loops.dsl.arm.isa.ArmRegister.R1;
import static org.loops.dsl.arm.isa.ArmRegister.R11;
import static org.loops.dsl.arm.isa.ArmRegister.R3;
import static org.loops.dsl.arm.isa.ArmRegister.R4;

import com.google.common.collect.ImmutableSet;
import java.util.EnumSet;
import java.util.List;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.RegisterAbi;

/** The procedure call standard of ARM, as far as it uses the core registers. */
public final class Aapcs {
  public static final Abi CONVENTION =
      new RegisterAbi(
          List.copyOf(EnumSet.range(R0, R3)),
          List.of(R0, R1),
          ImmutableSet.copyOf(EnumSet.range(R4, R11)),
          Integer.SIZE,
          8);

  private Aapcs() {}
}
