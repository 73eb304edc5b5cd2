package org.loops.dsl.plain;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Inlining;
import org.loops.dsl.ir.print.Transcript;
import org.loops.dsl.plain.exits.ExitRemoval;
import org.loops.dsl.plain.exits.LostBools;
import org.loops.dsl.plain.text.ProgramWriter;

/** A program in the terms of plain Jasmin, beside the typed program that it comes from. */
public record PlainJasmin(Program source, Program program) {
  /** Removes what Jasmin has no words for, and what jasminc has no instruction for. */
  public static PlainJasmin of(
      Program source, Program lowered, Inlining inlining, PlainTarget target) {
    Program assigning =
        lowered
            .mapFunctions(
                each -> each.withBody(Statement.replaceEach(each.body(), ReleasedForms::of)))
            .mapFunctions(each -> each.mapStatements(PlainJasmin::withoutRenaming));
    Program narrow = WideIntegers.split(assigning, inlining);
    // Only the structured code shows which bools must be held, and holding them changes that code.
    Set<Variable> held = new HashSet<>();
    while (true) {
      Program holding = target.hold(narrow, held);
      Program expanded = inlining.expand(holding);
      Program split = target.split(prepared(holding, source, expanded), source, expanded);
      Program structured =
          split.mapFunctions(each -> ExitRemoval.rewrite(each, target.newSignals()));
      Set<Variable> lost = LostBools.find(split, structured, expanded);
      if (lost.isEmpty() || !held.addAll(Sets.intersection(lost, narrow.usedVariables()))) {
        return new PlainJasmin(
            source,
            EmptyArrays.withoutUnused(structured.mapFunctions(each -> each.map(new PlainCells()))));
      }
    }
  }

  /** Reports each intrinsic that jasminc lacks, since no text can stand for it. */
  public static void checkIntrinsics(Program source, Reporter reporter) {
    for (Function function : source.functions()) {
      for (Statement statement : Statement.flatten(function.body())) {
        if (statement instanceof Statement.Operation operation
            && operation.operator() instanceof Operator.Intrinsic intrinsic
            && intrinsic.instruction().is(Instruction.Trait.NOT_IN_JASMIN)) {
          String message =
              "jasminc has no `#%s`, so this program cannot be written as plain Jasmin";
          Site site = statement.site();
          reporter.report(
              site.diagnostic(Code.NOT_PLAIN_JASMIN, message.formatted(intrinsic.instruction())));
        }
      }
    }
  }

  /** A vector loop may leave inlined calls behind. In text their renamings are assignments. */
  private static Statement withoutRenaming(Statement statement) {
    return statement instanceof Statement.Assign assign
        ? new Statement.Assign(assign.target(), assign.value(), assign.site())
        : statement;
  }

  /** The rewrites that jasminc needs on any processor. */
  private static Program prepared(Program lowered, Program source, Program expanded) {
    Map<String, Function> written = source.functionsByName();
    GlobalReads globalReads = new GlobalReads(source.globals());
    StackUpdates stackUpdates = new StackUpdates(expanded);
    return lowered
        .mapFunctions(
            each -> each.equals(written.get(each.name())) ? each : stackUpdates.rewrite(each))
        .mapFunctions(each -> each.map(globalReads));
  }

  /** With {@code marksLines}, each line of code ends in a comment that names its source line. */
  public String text(Transcript transcript, boolean marksLines) {
    return new ProgramWriter(source, program, transcript, marksLines).write();
  }
}
