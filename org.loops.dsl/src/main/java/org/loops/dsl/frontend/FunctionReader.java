package org.loops.dsl.frontend;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.annotations.WrittenAnnotations;
import org.loops.dsl.frontend.context.AlreadyReported;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.OlderSpellings;
import org.loops.dsl.frontend.context.Signature;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.frontend.loops.EarlyStops;
import org.loops.dsl.frontend.loops.ElementReads;
import org.loops.dsl.frontend.loops.LoopWrites;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.KnownAnnotation.Position;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.FunctionDefinition;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.ParameterGroup;
import org.loops.dsl.syntax.ast.ResultType;
import org.loops.dsl.syntax.ast.ReturnStep;
import org.loops.dsl.syntax.ast.Step;
import org.loops.dsl.syntax.ast.StorageSyntax;
import org.loops.dsl.syntax.ast.TypeSyntax;

/** Types one function: its parameters and results, its body, and its {@code return}. */
final class FunctionReader {
  private final Readers readers;
  private final Context context;
  private final FunctionDefinition definition;
  private final Function.Kind kind;
  private final Optional<ReturnStep> ending;
  private final List<Expression> values;
  private final List<Optional<Variable>> parameters = new ArrayList<>();
  private final List<Optional<Types.Declared>> results = new ArrayList<>();

  FunctionReader(Readers readers, FunctionDefinition definition) {
    this.readers = readers;
    this.context = readers.context;
    this.definition = definition;
    this.kind =
        definition.getKind() == null
            ? Function.Kind.LOCAL
            : definition.getKind().equals("export") ? Function.Kind.EXPORT : Function.Kind.INLINE;
    List<Step> steps = definition.getBody().getStatements();
    this.ending =
        !steps.isEmpty() && steps.get(steps.size() - 1) instanceof ReturnStep last
            ? Optional.of(last)
            : Optional.empty();
    this.values = ending.<List<Expression>>map(step -> step.getValues()).orElse(List.of());
  }

  /** Declares the function, and gives it if it has no error. */
  Optional<Function> read(List<AnnotationList> annotations) {
    String name = readers.names.qualified(definition.getName());
    Optional<Function> function =
        context.withoutErrors(
            () ->
                readers.names.inBlock(context.span(definition), () -> function(name, annotations)));
    Optional<Diagnostic> obstacle = context.takeObstacle();
    if (kind == Function.Kind.EXPORT && obstacle.isPresent()) {
      context.report(obstacle.get());
      function = Optional.empty();
    }
    function.ifPresent(sound -> readers.contracts.read(sound, definition, annotations));
    readers.names.declareFunction(
        definition.getName(), detail(name), signature(name, function.isPresent(), obstacle));
    return function;
  }

  private Optional<Signature> signature(String name, boolean sound, Optional<Diagnostic> obstacle) {
    if (parameters.contains(Optional.empty()) || results.contains(Optional.empty())) {
      return Optional.empty();
    }
    List<Variable> variables = parameters.stream().map(Optional::orElseThrow).toList();
    List<Type> types = results.stream().map(result -> result.orElseThrow().type()).toList();
    Span at = context.span(definition.getName());
    return Optional.of(new Signature(name, kind, variables, types, at, sound, obstacle));
  }

  private String detail(String name) {
    String inputs =
        parameters.stream()
            .map(parameter -> parameter.map(Symbol::detailOf).orElse("?"))
            .collect(Collectors.joining(", "));
    String outputs =
        results.stream()
            .map(result -> result.map(known -> known.storage() + " " + known.type()).orElse("?"))
            .collect(Collectors.joining(", "));
    String keyword = definition.getKind() == null ? "fn" : definition.getKind() + " fn";
    return "%s %s(%s)%s"
        .formatted(keyword, name, inputs, outputs.isEmpty() ? "" : " -> " + outputs);
  }

  private Function function(String name, List<AnnotationList> lists) {
    declareParameters();
    WrittenAnnotations written = readers.annotations.read(lists);
    Annotations annotations = written.check(positions(), context);
    for (ResultType result : definition.getResults()) {
      results.add(
          declared(result.getStorage(), result.getType(), result.getAnnotations())
              .map(declared -> respelled(declared, result))
              .map(declared -> passed(declared, result.getStorage(), result.getType(), "result")));
    }
    List<Step> steps = definition.getBody().getStatements();
    List<Statement> read =
        readers.statements.sequence(steps.subList(0, steps.size() - (ending.isPresent() ? 1 : 0)));
    List<Statement> body =
        EarlyStops.decide(read, written.find(KnownAnnotation.CONSTANT_TIME), context);
    LoopWrites.check(body, context);
    List<Variable> variables = parameters.stream().flatMap(Optional::stream).toList();
    checkAlignedNames(annotations);
    List<Function.Result> returned = returned();
    ElementReads.check(
        body, returned.stream().map(Function.Result::value).toList(), context::report);
    Site site = Site.at(context.span(definition.getName()), annotations);
    return new Function(name, kind, variables, returned, body, site);
  }

  private Set<Position> positions() {
    if (kind == Function.Kind.EXPORT) {
      return Set.of(Position.EXPORT_FUNCTION);
    }
    return definition.getParameters().isEmpty() && definition.getResults().isEmpty()
        ? Set.of(Position.FUNCTION, Position.PROCEDURE)
        : Set.of(Position.FUNCTION);
  }

  private void declareParameters() {

    Map<String, Name> seen = new HashMap<>();
    for (ParameterGroup group : definition.getParameters()) {
      Optional<Types.Declared> declared =
          declared(group.getStorage(), group.getType(), group.getAnnotations())
              .map(shared -> passed(shared, group.getStorage(), group.getType(), "parameter"));
      for (Name name : group.getNames()) {
        Name first = seen.putIfAbsent(name.getText(), name);
        if (first != null) {
          String message = "two parameters are called `%s`".formatted(name.getText());
          context.report(
              context
                  .error(Code.DUPLICATE_NAME, name, message)
                  .label(context.span(first), "the first one"));
        }
        Optional<Variable> parameter =
            declared.map(shared -> parameter(shared, group.getStorage(), name));
        parameters.add(parameter);
        readers.names.declareLocal(Symbol.Kind.PARAMETER, name, name, parameter);
      }
    }
  }

  /**
   * Arrays are values, so a caller sees a write through a pointer only if it gets that pointer
   * back.
   */
  private Variable parameter(Types.Declared declared, StorageSyntax storage, Name name) {
    boolean returned =
        values.stream()
            .anyMatch(
                value -> value instanceof Name other && other.getText().equals(name.getText()));
    boolean mutable = "mut".equals(storage.getAccess());
    boolean lent = kind != Function.Kind.INLINE && declared.storage().isPointer() && !returned;
    if (lent && mutable) {
      String message = "`%s` is `mut`, so the function must return it".formatted(name.getText());
      context.report(
          context
              .error(Code.BAD_SIGNATURE, name, message)
              .cure("return it, or declare it `const`"));
    }
    boolean constant = declared.constant() || (lent && !mutable);
    return new Types.Declared(declared.type(), declared.storage(), constant, declared.annotations())
        .variable(name.getText(), context.span(name));
  }

  private Optional<Types.Declared> declared(
      StorageSyntax storage, TypeSyntax type, List<AnnotationList> annotations) {
    Set<KnownAnnotation.Position> positions =
        Set.of(WrittenAnnotations.positionOf(Types.storage(storage)));
    return context.attempt(
        () ->
            readers.types.declared(
                storage, type, readers.annotations.read(annotations).check(positions, context)));
  }

  /** Older releases let a function return a pointer parameter as a {@code stack} array. */
  private Types.Declared respelled(Types.Declared result, ResultType syntax) {
    boolean isPointer =
        results.size() < values.size()
            && values.get(results.size()) instanceof Name name
            && isPointerParameter(name.getText());
    if (kind == Function.Kind.INLINE || result.storage() != Storage.STACK || !isPointer) {
      return result;
    }
    context.older.replace(
        OlderSpellings.Kind.STACK_RESULT, context.span(syntax.getStorage()), "reg ptr");
    return new Types.Declared(result.type(), Storage.REG_PTR, false, result.annotations());
  }

  private boolean isPointerParameter(String name) {
    return parameters.stream()
        .flatMap(Optional::stream)
        .anyMatch(each -> each.name().equals(name) && each.storage() == Storage.REG_PTR);
  }

  /** A parameter or a result. Only an inline function can pass one outside registers. */
  private Types.Declared passed(
      Types.Declared known, StorageSyntax storage, TypeSyntax type, String role) {
    if (kind == Function.Kind.INLINE) {
      return known;
    }
    boolean array = known.type() instanceof Type.Array;
    if (known.storage() != Storage.REG && known.storage() != Storage.REG_PTR) {
      String message = "a %s can be `%s` only in an inline function";
      context.report(
          context
              .error(Code.BAD_SIGNATURE, storage, message.formatted(role, known.storage()))
              .cure(array ? "pass the array as a `reg ptr`" : "pass it as a `reg` word"));
    } else if (kind == Function.Kind.EXPORT
        && known.storage() == Storage.REG
        && !(known.type() instanceof Type.Word)) {
      String message = "the %s of an export function is a word or a `reg ptr`, not a `reg %s`";
      context.report(
          context.error(Code.BAD_SIGNATURE, type, message.formatted(role, known.type())));
    }
    return known;
  }

  private void checkAlignedNames(Annotations annotations) {
    List<Name> names =
        definition.getParameters().stream().flatMap(group -> group.getNames().stream()).toList();
    for (Annotations.Annotation member :
        annotations.members(KnownAnnotation.REQUIRED_ALIGNMENT).orElse(Annotations.NONE).all()) {
      if (names.stream().noneMatch(name -> name.getText().equals(member.name()))) {
        String message =
            "`required_alignment` names `%s`, which is not a parameter of this function"
                .formatted(member.name());
        context.report(context.error(Code.ANNOTATION_IGNORED, definition.getName(), message));
      }
    }
  }

  private List<Function.Result> returned() {

    if (values.size() != results.size()) {
      ending.ifPresent(readers.names::resolveAllIn);
      if (ending.isEmpty() && hasMisplacedReturn(definition.getBody())) {
        throw new AlreadyReported();
      }
      String message =
          "`%s` declares %s, but returns %s"
              .formatted(
                  definition.getName().getText(),
                  Wording.count(results.size(), "result"),
                  values.isEmpty() ? "none" : values.size());
      throw context.refusal(
          Code.WRONG_COUNT, ending.isPresent() ? ending.get() : definition.getName(), message);
    }
    List<Function.Result> returned = new ArrayList<>();
    for (int at = 0; at < values.size(); at++) {
      Expression value = values.get(at);
      Optional<Types.Declared> declared = results.get(at);
      ResultType syntax = definition.getResults().get(at);
      context.attempt(() -> result(value, declared, syntax)).ifPresent(returned::add);
    }
    return List.copyOf(returned);
  }

  private static boolean hasMisplacedReturn(EObject node) {
    return node instanceof ReturnStep
        || node.eContents().stream().anyMatch(FunctionReader::hasMisplacedReturn);
  }

  private Function.Result result(
      Expression value, Optional<Types.Declared> declared, ResultType syntax) {
    if (!(readers.expressions.typed(value).expr() instanceof Place.Var place)
        || readers.globals.isTopLevel(place.variable())) {
      throw context
          .refusal(
              Code.BAD_SIGNATURE, value, "a function returns its own variables, not other values")
          .cure("assign the value to a variable, and return that");
    }
    Types.Declared result = declared.orElseThrow(AlreadyReported::new);
    Variable variable = place.variable();
    boolean passable = result.storage() == Storage.REG || result.storage() == Storage.REG_PTR;
    boolean storageDiffers =
        kind != Function.Kind.INLINE && passable && variable.storage() != result.storage();
    if (storageDiffers || !Conversions.fits(place.type(), result.type())) {
      String message =
          "`%s` is `%s %s`, but the result is `%s %s`"
              .formatted(
                  variable, variable.storage(), variable.type(), result.storage(), result.type());
      throw context
          .refusal(storageDiffers ? Code.WRONG_STORAGE : Code.TYPE_MISMATCH, value, message)
          .label(context.span(syntax), "the result is declared here");
    }
    if (kind != Function.Kind.INLINE
        && result.storage() == Storage.REG_PTR
        && !parameters.contains(Optional.of(variable))) {
      String message =
          "a function can only return a pointer that it was given, and `%s` is not a parameter";
      throw context
          .refusal(Code.ESCAPING_POINTER, value, message.formatted(variable))
          .label(variable.declaration(), "declared here")
          .cure("let the caller pass the array as a `reg ptr`");
    }
    return new Function.Result(place, result.type(), result.storage(), result.annotations());
  }
}
