package org.loops.dsl.checks.secrets.preparation;

import java.util.List;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;

/**
 * Makes each declassification an assignment, such as {@code #[declassify] x = x}. Expansion would
 * drop a {@code #declassify} and the annotation of an inlined call, and automatic spilling would
 * leave the secret level in the variable's slot.
 */
public final class Declassifications implements Rewriter {
  private Declassifications() {}

  public static Program asAssignments(Program program) {
    return program.mapFunctions(function -> function.map(new Declassifications()));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement.is(Operator.Kind.DECLASSIFY)
        && statement.inputs().get(0) instanceof Place.Named value
        && (value instanceof Place.Var
            ? value.variable().storage() != Storage.GLOBAL
            : value.variable().isRegisterArray())) {
      out.add(declassified(value, value, statement));
    } else if (statement instanceof Statement.Call call
        && call.site().has(KnownAnnotation.DECLASSIFY)) {
      List<Place> results = call.targets().stream().map(Declassifications::holder).toList();
      out.add(call.with(results, call.inputs()));
      for (int at = 0; at < results.size(); at++) {
        if (call.targets().get(at) instanceof Place.Named target
            && !target.hasStorage(Storage.GLOBAL)) {
          out.add(declassified(target, results.get(at), call));
        }
      }
    } else {
      out.add(statement.map(this));
    }
  }

  /**
   * A result for a part of an array goes through a variable, so the other cells keep their level.
   */
  private static Place holder(Place target) {
    if (!(target instanceof Place.Part part)) {
      return target;
    }
    boolean isPointer = part instanceof Place.Slice && !part.variable().isRegisterArray();
    Storage storage = isPointer ? Storage.REG_PTR : Storage.REG;
    return Site.at(part.span()).variable("#result", part.type(), storage);
  }

  private static Statement declassified(Place target, Place value, Statement original) {
    Site marked = original.site().withAnnotations(Annotations.of(KnownAnnotation.DECLASSIFY));
    return new Statement.Assign(target, value, true, marked);
  }
}
