package org.loops.dsl.validator.tree;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.logic.Guard;

/**
 * Values on their way into and out of a function. A register array crosses as its cells, so that a
 * function has the same {@link Ports} before and after expansion.
 */
final class CallPoints {
  private final TreeScope scope;
  private final Map<String, Boolean> pure = new HashMap<>();

  CallPoints(TreeScope scope) {
    this.scope = scope;
  }

  boolean isInlined(Statement.Call call) {
    return scope.functions().get(call.callee()).kind() != Function.Kind.LOCAL
        || call.site().has(KnownAnnotation.INLINE);
  }

  /** Whether it is no call, but its results come from outside all the same. */
  static boolean isExternal(Statement.Operation operation) {
    return operation.is(Operator.Kind.RANDOMBYTES)
        || (operation.operator() instanceof Operator.Intrinsic intrinsic
            && Ports.isExternal(intrinsic.instruction()));
  }

  Point call(Statement.Call call, Position position, Point after) {
    Function callee = scope.functions().get(call.callee());
    List<Type> types = callee.parameters().stream().map(Variable::type).toList();
    return new Point.Call(
        position,
        Origin.of(call.site()),
        callee.name(),
        path -> {
          Map<Object, HeldValue> arguments = new LinkedHashMap<>();
          int port = 0;
          for (int index = 0; index < types.size(); index++) {
            boolean inCells = callee.parameters().get(index).isRegisterArray();
            for (HeldValue value :
                values(path, call.inputs().get(index), types.get(index), inCells, call.site())) {
              arguments.put(Ports.argument(port++), value);
            }
          }
          arguments.put(Symbols.MEMORY, path.get(scope.memory()).orElseThrow());
          return arguments;
        },
        (path, results) -> {
          path.set(scope.memory(), results.array(Symbols.MEMORY));
          List<Object> keys = new ArrayList<>(Ports.results(callee));
          for (int index = 0; index < callee.results().size(); index++) {
            Function.Result result = callee.results().get(index);
            Term value =
                received(results, keys, result.type(), result.value().variable().isRegisterArray());
            new Expressions(scope, path, call.site())
                .places.write(call.targets().get(index), value);
          }
          return after;
        },
        isPure(callee));
  }

  /** {@code #randombytes}, or an instruction that asks the processor or tells it something. */
  Point external(Statement.Operation operation, Position position, Point after) {
    Optional<Instruction> row =
        operation.operator() instanceof Operator.Intrinsic intrinsic
            ? Optional.of(intrinsic.instruction())
            : Optional.empty();
    return new Point.Call(
        position,
        Origin.of(operation.site()),
        row.map(Ports::name).orElse(Ports.RANDOMBYTES),
        path -> {
          Map<Object, HeldValue> arguments = new LinkedHashMap<>();
          List<Term> inputs =
              new Expressions(scope, path, operation.site()).values(operation.inputs());
          if (operation.inputs().stream().findFirst().map(Expr::type).orElse(Type.BOOL)
              instanceof Type.Array array) {
            Term length = Term.constant(array.bytes(), scope.pointerBits());
            inputs =
                scope.residence().hasAddresses() ? List.of(inputs.get(0), length) : List.of(length);
          }
          inputs.forEach(
              input -> arguments.put(Ports.argument(arguments.size()), HeldValue.of(input)));
          arguments.put(Symbols.MEMORY, path.get(scope.memory()).orElseThrow());
          return arguments;
        },
        (path, results) -> {
          path.set(scope.memory(), results.array(Symbols.MEMORY));
          for (int index = 0; index < operation.targets().size(); index++) {
            Place target = operation.targets().get(index);
            int at = index;
            Type type =
                row.<Type>map(it -> Type.Word.of(it.outputs().get(at).bits()))
                    .orElse(target.type());
            Term value =
                received(results, new ArrayList<>(List.of(Ports.output(index))), type, false);
            new Expressions(scope, path, operation.site()).places.write(target, value);
          }
          return after;
        },
        false);
  }

  /** Hands a function's parameters their values. */
  void enter(Function function, Path path, Symbols inputs) {
    path.set(scope.memory(), inputs.array(Symbols.MEMORY));
    List<Object> keys = new ArrayList<>();
    for (Variable parameter : function.parameters()) {
      for (int cell = 0; cell < Ports.count(parameter); cell++) {
        keys.add(Ports.argument(keys.size()));
      }
    }
    Places places = new Expressions(scope, path, function.site()).places;
    for (Variable parameter : function.parameters()) {
      Term value = received(inputs, keys, parameter.type(), parameter.isRegisterArray());
      places.write(parameter.at(parameter.declaration()), value);
    }
  }

  Map<Object, HeldValue> results(Function function, Path path) {
    List<Object> keys = new ArrayList<>(Ports.results(function));
    Map<Object, HeldValue> results = new LinkedHashMap<>();
    for (Function.Result result : function.results()) {
      boolean inCells = result.value().variable().isRegisterArray();
      values(path, result.value(), result.type(), inCells, function.site())
          .forEach(value -> results.put(keys.remove(0), value));
    }
    results.put(Symbols.MEMORY, path.get(scope.memory()).orElseThrow());
    return results;
  }

  /** Takes its keys off the front of the list. */
  private Term received(Symbols symbols, List<Object> keys, Type type, boolean inCells) {
    if (!(type instanceof Type.Array array)) {
      return symbols.word(keys.remove(0), Expressions.bits(type));
    }
    if (!inCells) {
      Object key = keys.remove(0);
      return scope.residence().hasAddresses()
          ? symbols.word(key, scope.pointerBits())
          : symbols.array(key);
    }
    Term all = scope.side().newArray();
    for (int cell = 0; cell < array.length(); cell++) {
      Term offset = Term.constant((long) cell * array.element().bytes(), scope.pointerBits());
      all =
          scope
              .logic()
              .arrays()
              .store(all, offset, symbols.word(keys.remove(0), array.element().bits()));
    }
    return all;
  }

  /** What crosses for one argument or result. A word need not have a value for that. */
  List<HeldValue> values(Path path, Expr expr, Type type, boolean inCells, Site site) {
    Expressions expressions = new Expressions(scope, path, site);
    if (type instanceof Type.Array array) {
      Term whole = expressions.value(expr);
      if (!inCells) {
        return List.of(
            new HeldValue(
                whole, Guard.ALWAYS, scope.residence().hasAddresses() ? 0 : array.bytes()));
      }
      List<HeldValue> cells = new ArrayList<>();
      int bytes = array.element().bytes();
      for (int cell = 0; cell < array.length(); cell++) {
        Optional<Term> word =
            scope
                .logic()
                .arrays()
                .load(whole, expressions.places.pointer((long) cell * bytes), bytes);
        cells.add(word.map(HeldValue::of).orElseGet(() -> missing(8 * bytes)));
      }
      return cells;
    }
    Optional<Location> register =
        expr instanceof Place place ? expressions.places.register(place) : Optional.empty();
    HeldValue value =
        register.isPresent()
            ? path.get(register.get()).orElseGet(() -> missing(Expressions.bits(type)))
            : HeldValue.of(expressions.value(expr));
    return List.of(value.with(Expressions.at(type, value.term())));
  }

  private HeldValue missing(int bits) {
    return new HeldValue(scope.logic().variable("junk", bits), Guard.NEVER, 0);
  }

  /** With addresses, a write to an array is one to memory, and no call is left out any more. */
  private boolean isPure(Function function) {
    Boolean known = pure.get(function.name());
    if (known == null) {
      known =
          !scope.residence().hasAddresses()
              && Statement.flatten(function.body()).stream().allMatch(this::isPure);
      pure.put(function.name(), known);
    }
    return known;
  }

  private boolean isPure(Statement statement) {
    boolean actsOutside =
        statement instanceof Statement.Call call
            ? !isPure(scope.functions().get(call.callee()))
            : statement instanceof Statement.Operation operation && isExternal(operation);
    return !actsOutside && statement.targets().stream().noneMatch(Place.Memory.class::isInstance);
  }
}
