package org.loops.dsl.arm.isa;

import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.term.Outcome;

/** The rows that only the compiler writes, beside those of {@link Transfer}. */
public final class ArmRows {
  private static final Port LINK = new Port.Fixed(ArmRegister.LR, Integer.SIZE);

  public static final Instruction JUMP = Arm.row().destination().transfer("B", "b", "jumps");

  /** It reaches 1 MiB. */
  public static final Instruction BRANCH = branch("Bcc");

  /** In an IT block, where it reaches 16 MiB. */
  public static final Instruction FAR_BRANCH = branch("Bcc_FAR");

  public static final Instruction CALL =
      Arm.row().out(LINK).destination().transfer("BL", "bl", "calls a function");

  /** It is written {@code bx lr}. */
  public static final Instruction RETURN =
      Arm.row().in(LINK).transfer("BX", "bx", "returns to the caller");

  /** {@code teq r, #0}, which sets the flags that {@code MULS} does and leaves the others. */
  public static final Instruction TEST_WORD =
      Arm.row()
          .out(new Port.InFlag(ArmFlag.NF))
          .out(new Port.InFlag(ArmFlag.ZF))
          .in(0, Integer.SIZE, ArmKind.REGISTER)
          .literal(0)
          .build(
              "TEQ",
              "TEQ",
              "teq",
              "sets the sign and the zero flag by a word",
              given ->
                  new Outcome(
                      new ArmMeanings(ArmOperation.MOV, given).results().subList(0, 2), List.of()));

  public static final List<Instruction> INTERNAL =
      List.of(JUMP, BRANCH, FAR_BRANCH, CALL, RETURN, TEST_WORD);

  private ArmRows() {}

  private static Instruction branch(String name) {
    return Arm.row()
        .in(new Port.Tested())
        .destination()
        .transfer(name, "b", "jumps if the condition holds");
  }
}
