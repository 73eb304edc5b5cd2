package org.loops.dsl.driver;

import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arm.ArmBackEnd;
import org.loops.dsl.arm.plain.ArmSteps;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.lowering.vector.plan.VectorUnit;
import org.loops.dsl.lowering.vector.plan.VectorUnit.Allocator;
import org.loops.dsl.plain.PlainTarget;
import org.loops.dsl.plain.loadstore.LoadStorePlain;
import org.loops.dsl.riscv.RiscvBackEnd;
import org.loops.dsl.riscv.plain.RiscvSteps;
import org.loops.dsl.x86.X86BackEnd;
import org.loops.dsl.x86.plain.X86Plain;
import org.loops.dsl.x86.vector.Avx2;

/**
 * The processors that loopc compiles for, with all that is particular to each. No other class
 * outside a target names one. A part is made when it is asked for, so a run loads one target only.
 */
public enum Processor {
  X86_64("x86-64"),
  ARM_M4("arm-m4"),
  RISCV("riscv");

  private final String spelling;

  Processor(String spelling) {
    this.spelling = spelling;
  }

  public static Processor of(Target target) {
    return Stream.of(values())
        .filter(each -> each.target().equals(target))
        .findFirst()
        .orElseThrow();
  }

  public BackEnd backEnd() {
    return switch (this) {
      case X86_64 -> new X86BackEnd();
      case ARM_M4 -> new ArmBackEnd();
      case RISCV -> new RiscvBackEnd();
    };
  }

  public Target target() {
    return backEnd().target();
  }

  /** The vector code generator for one program, if there are vectors. */
  Optional<VectorUnit> vectorUnit(Allocator allocator) {
    return this == X86_64 ? Optional.of(new Avx2(allocator)) : Optional.empty();
  }

  PlainTarget plain() {
    return switch (this) {
      case X86_64 -> new X86Plain();
      case ARM_M4 -> new LoadStorePlain(ArmSteps::new);
      case RISCV -> new LoadStorePlain(RiscvSteps::new);
    };
  }

  /** As {@code -arch} has it. */
  @Override
  public String toString() {
    return spelling;
  }
}
