package org.loops.dsl.plain;

import java.util.Map;
import org.loops.dsl.arch.Target;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Transcript;

/** A program in the terms of plain Jasmin, beside the typed program that it comes from. */
public record PlainJasmin(Program source, Program program) {
  /**
   * Removes what Jasmin has no words for, and what jasminc has no instruction for.
   *
   * @param expanded the lowered program after inlining, which shows what each statement comes to
   */
  public static PlainJasmin of(Program source, Program lowered, Program expanded, Target target) {
    Instructions instructions = new Instructions(target);
    Obstacles obstacles = Legality.check(source, expanded, target);

    Map<String, Function> written = source.functionsByName();
    Map<String, Function> callees = lowered.functionsByName();
    GlobalReads globalReads = new GlobalReads(source.globals());
    StackUpdates stackUpdates = new StackUpdates(expanded);
    return new PlainJasmin(
        source,
        lowered
            .mapFunctions(
                each -> each.equals(written.get(each.name())) ? each : stackUpdates.rewrite(each))
            .mapFunctions(each -> each.map(globalReads))
            .mapFunctions(
                each ->
                    each.withBody(Splitting.split(each.body(), obstacles, callees, instructions)))
            .mapFunctions(each -> each.withBody(ExitRemoval.rewrite(each, instructions)))
            .mapFunctions(each -> each.map(new PlainCells())));
  }

  /** With {@code marksLines}, each line of code ends in a comment that names its source line. */
  public String text(Transcript transcript, boolean marksLines) {
    return new ProgramWriter(this, transcript, new LineMarks(marksLines)).write();
  }
}
