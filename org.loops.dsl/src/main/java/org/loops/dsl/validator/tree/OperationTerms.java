package org.loops.dsl.validator.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;

/** Runs an assignment, an intrinsic or a primitive on one path. */
final class OperationTerms {
  private final TreeScope scope;
  private final Path path;
  private final Statement statement;
  private final Expressions expressions;
  private final Places places;

  OperationTerms(TreeScope scope, Path path, Statement statement) {
    this.scope = scope.in(statement);
    this.path = path;
    this.statement = statement;
    this.expressions = new Expressions(this.scope, path, statement.site());
    this.places = expressions.places;
  }

  void assign(Statement.Assign assign) {
    if (!copiesRegister(assign.target(), assign.value())) {
      places.write(assign.target(), expressions.value(assign.value()));
    }
  }

  /** A mere copy may be of a word without a value, as when an inlined call hands one back. */
  private boolean copiesRegister(Place target, Expr value) {
    Optional<Location> from =
        value instanceof Place place && place.type() instanceof Type.Word
            ? places.register(place)
            : Optional.empty();
    Optional<Location> to = from.isPresent() ? places.register(target) : Optional.empty();
    if (to.isEmpty()) {
      return false;
    }
    Optional<HeldValue> word = path.get(from.get());
    word.ifPresentOrElse(
        each -> path.set(to.get(), each.with(Expressions.at(target.type(), each.term()))),
        () -> path.clear(to.get()));
    return true;
  }

  void run(Operator operator) {
    if (operator instanceof Operator.Intrinsic intrinsic) {
      run(intrinsic.instruction());
      return;
    }
    Operator.Primitive primitive = (Operator.Primitive) operator;
    switch (primitive.kind()) {
      case SPILL, UNSPILL, DECLASSIFY -> {}
      case COPY -> copy(primitive.bits() / 8);
      case PROTECT_PTR -> {
        List<Term> inputs = expressions.values(statement.inputs());
        boolean masks = scope.residence().hasAddresses();
        path.check(
            masks ? Term.TRUE : inputs.get(1).equalTo(0),
            Origin.of(statement.site()),
            "may spoil a pointer");
        write(List.of(masks ? inputs.get(0).or(inputs.get(1)) : inputs.get(0)));
      }
      default -> write(OperatorTerms.primitive(primitive, expressions.values(statement.inputs())));
    }
  }

  private void write(List<Term> results) {
    for (int index = 0; index < results.size(); index++) {
      places.write(statement.targets().get(index), results.get(index));
    }
  }

  private void run(Instruction row) {
    List<Term> inputs = new ArrayList<>();
    for (Expr input : AlignedAccesses.spelledOut(statement).inputs()) {
      inputs.add(expressions.value(input).resize(row.inputs().get(inputs.size()).bits(), false));
    }
    Outcome outcome = scope.logic().run(row, inputs);
    for (Outcome.Trap trap : outcome.traps()) {
      path.check(trap.condition().not(), Origin.of(statement.site()), "may trap in `#" + row + "`");
    }
    for (int index = 0; index < outcome.results().size(); index++) {
      Outcome.Result result = outcome.results().get(index);
      places.write(statement.targets().get(index), result.value(), result.defined());
    }
  }

  /** Word by word, since that is how the compiled code builds the new array. */
  private void copy(int namedBytes) {
    Place target = statement.targets().get(0);
    Expr source = statement.inputs().get(0);
    Term array = expressions.value(source);
    if (!(source instanceof Place.Named from && target instanceof Place.Named to)
        || to.variable().isRegisterArray()
        || to.variable().storage() == Storage.GLOBAL) {
      places.write(target, array);
      return;
    }
    int bytes = ((Type.Array) source.type()).bytes();
    int step =
        from.variable().isRegisterArray()
            ? ((Type.Array) from.variable().type()).element().bytes()
            : Math.max(namedBytes, Integer.lowestOneBit(bytes | scope.copyBytes()));
    Term start = places.offset(to);
    if (to instanceof Place.Var && to.variable().storage() == Storage.STACK) {
      places.clear(to.variable());
    }
    // Any order gives the same array, but only the compiler's gives the same term.
    boolean isBackwards =
        to.variable() == from.variable()
            && scope.logic().distance(start, places.offset(from)).orElse(0) > 0;
    for (int done = 0; done < bytes; done += step) {
      int at = isBackwards ? bytes - step - done : done;
      Term word = places.wordOf(array, places.pointer(at), step);
      places.setWord(to.variable(), start.add(at), word, false);
    }
  }
}
