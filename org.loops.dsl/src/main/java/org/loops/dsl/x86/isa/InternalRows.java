package org.loops.dsl.x86.isa;

import static org.loops.dsl.x86.isa.FormNotation.MM;
import static org.loops.dsl.x86.isa.FormNotation.MM_M;
import static org.loops.dsl.x86.isa.FormNotation.R;

import java.util.List;
import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;

/**
 * The rows that only the compiler writes. They are in no family of {@link InstructionSet}, so no
 * {@code #name} reaches them and no list shows them.
 */
public final class InternalRows {
  public static final Instruction PUSH =
      effect("PUSH").doitIf(true).general().in(0).form(R).build("puts a word on the stack");
  public static final Instruction POP =
      effect("POP").doitIf(true).general().out(0).form(R).build("takes a word off the stack");
  public static final Instruction JMP = transfer(effect("JMP")).build("jumps");
  public static final Instruction JCC =
      transfer(effect("Jcc").named("j").in(new Port.Tested()))
          .build("jumps if the condition holds");
  public static final Instruction CALL =
      transfer(effect("CALL")).spoils(X86Flag.values()).build("calls a function");
  public static final Instruction RET = effect("RET").form().build("returns to the caller");
  public static final Instruction EMMS =
      effect("EMMS")
          .is(Instruction.Trait.RELEASES_MMX)
          .form()
          .build("gives the MMX registers back to the x87 unit");
  public static final Instruction VZEROUPPER =
      effect("VZEROUPPER")
          .is(Instruction.Trait.CLEARS_HIGH_HALVES)
          .form()
          .build("clears the high halves of all vector registers");
  public static final Instruction PXOR =
      row("PXOR")
          .doitIf(true)
          .in(0, 1)
          .out(0)
          .form(MM, MM_M)
          .means(x -> Outputs.of(x.word(0).xor(x.word(1))))
          .build("is bitwise exclusive or on MMX registers");

  public static final List<Instruction> ALL =
      List.of(PUSH, POP, JMP, JCC, CALL, RET, EMMS, VZEROUPPER, PXOR);

  private InternalRows() {}

  private static Row row(String name) {
    return new Row(name, Size.only(64).get(0));
  }

  private static Row effect(String name) {
    return row(name).is(Instruction.Trait.SIDE_EFFECT);
  }

  /** No kind of data can stand for the destination, so no jump is indirect. */
  private static Row transfer(Row row) {
    return row.in(new Port.Destination(0, 64)).form(Set.of());
  }
}
