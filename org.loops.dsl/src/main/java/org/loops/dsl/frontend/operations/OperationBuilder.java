package org.loops.dsl.frontend.operations;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Register;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.frontend.annotations.AnnotationReader;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.IntrinsicCall;

/** Fits an intrinsic or a primitive to its arguments and to the left side. */
public record OperationBuilder(
    Context context,
    PlaceReader placeReader,
    ExpressionReader expressions,
    AnnotationReader annotationReader) {

  /**
   * What an operation gives: its flags, which come first, and then its other results.
   *
   * @param registers where those are, if the instruction has no choice
   */
  record Results(List<Flag> flags, List<Type> others, List<Register> registers, String source) {}

  void add(
      Targets targets,
      Operator operator,
      List<Expr> inputs,
      Results results,
      Site site,
      List<Statement> out) {
    if (targets.flags().isEmpty()) {
      List<Type> all = new ArrayList<>(Collections.nCopies(results.flags().size(), Type.BOOL));
      all.addAll(results.others());
      out.add(
          new Statement.Operation(
              targets.receiving(all, results.source(), site, context), operator, inputs, site));
      return;
    }
    NamedFlags named = new NamedFlags(this, targets.flags().get(), results, site);
    List<Place> places = new ArrayList<>();
    results.flags().forEach(flag -> places.add(named.receiver(flag, site.span())));
    places.addAll(
        named
            .withRegisters(targets, site)
            .receiving(results.others(), results.source(), site, context));
    out.add(new Statement.Operation(List.copyOf(places), operator, inputs, site));
    out.addAll(named.combinations());
  }

  List<Expr> arguments(IntrinsicCall call, List<Type> types) {
    requireArguments(call, types.size());
    List<Expr> inputs = new ArrayList<>(types.size());
    for (int at = 0; at < types.size(); at++) {
      inputs.add(expressions.as(types.get(at), call.getArguments().get(at)));
    }
    return List.copyOf(inputs);
  }

  void requireArguments(IntrinsicCall call, int count) {
    if (call.getArguments().size() != count) {
      throw new Refusal(
          CallReader.wrongCount(
              nameOf(call), count, call.getArguments().size(), context.span(call)));
    }
  }

  static String nameOf(IntrinsicCall call) {
    return "`#" + call.getName().getText() + "`";
  }
}
