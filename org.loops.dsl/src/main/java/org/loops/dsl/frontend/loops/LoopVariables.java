package org.loops.dsl.frontend.loops;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.AlreadyReported;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Transcript;
import org.loops.dsl.syntax.ast.LoopVariable;

/**
 * The variables that one loop's header sets. Those that it also declares come into scope after the
 * header, so that its expressions still see the outer variables of their names.
 */
final class LoopVariables {
  private final Context context;
  private final Names names;
  private final PlaceReader placeReader;
  private final LoopVariable index;
  private final LoopVariable last;
  private final Map<LoopVariable, Optional<Variable>> declared = new LinkedHashMap<>();

  /** The index is null where the header has none. The last is the counter or the element. */
  LoopVariables(
      Context context,
      Names names,
      Types types,
      PlaceReader placeReader,
      LoopVariable index,
      LoopVariable last) {
    this.index = index;
    this.last = last;
    this.context = context;
    this.names = names;
    this.placeReader = placeReader;
    for (LoopVariable each : Arrays.asList(index, last)) {
      if (each != null && each.getStorage() != null) {
        declared.put(each, context.attempt(() -> create(each, types)));
      }
    }
  }

  private Variable create(LoopVariable header, Types types) {
    Span storage = context.span(header.getStorage());
    context.extension(context.span(header), "a declaration in the header of a loop");
    context.transcriber.liberty(context.span(header));
    Variable variable =
        types
            .declared(header.getStorage(), header.getType(), Annotations.NONE)
            .variable(header.getName().getText(), context.span(header.getName()));
    Span kind = storage.through(context.span(header.getType()));
    context.transcriber.local(new Transcript.Local(variable, Annotations.NONE, kind));
    return variable;
  }

  /** Declares them into the current scope, which is that of the whole statement. */
  void declare() {
    declared.forEach(
        (header, variable) ->
            names.declareLocal(Symbol.Kind.VARIABLE, header.getName(), header, variable));
  }

  private Place.Var place(LoopVariable header) {
    return declared.containsKey(header)
        ? declared.get(header).orElseThrow(AlreadyReported::new).at(context.span(header.getName()))
        : placeReader.writableVariable(header.getName());
  }

  LoopVariable last() {
    return last;
  }

  Optional<Place.Var> index() {
    return Optional.ofNullable(index).map(name -> counter(name, "the index of a loop"));
  }

  Place.Var counter(String role) {
    return counter(last, role);
  }

  private Place.Var counter(LoopVariable header, String role) {
    Place.Var counter = place(header);
    Variable variable = counter.variable();
    boolean inRegisterOrStack =
        (variable.storage() == Storage.REG || variable.storage() == Storage.STACK)
            && !variable.isMmx();
    boolean canCount = LoopBounds.canCount(counter.type(), context);
    if (!canCount || !(inRegisterOrStack || counter.type() instanceof Type.Int)) {
      String message =
          "%s is an `inline int`, or a `reg` or `stack` word of up to %d bits"
              .formatted(role, context.pointer.bits());
      throw context
          .refusal(canCount ? Code.WRONG_STORAGE : Code.TYPE_MISMATCH, header, message)
          .label(variable.declaration(), Wording.declaredAs(variable));
    }
    return counter;
  }

  Place.Var element() {
    Place.Var element = place(last);
    Storage storage = element.variable().storage();
    boolean word =
        element.type() instanceof Type.Word && (storage == Storage.REG || storage == Storage.STACK);
    if (!word && !(element.type() instanceof Type.Int)) {
      String message = "the element of a loop is an `inline int`, or a `reg` or `stack` word";
      throw context
          .refusal(Code.TYPE_MISMATCH, last, message)
          .label(element.variable().declaration(), Wording.declaredAs(element.variable()));
    }
    return element;
  }
}
