package org.loops.dsl.validator.layout;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Logic;

/** What each statement needs of a {@link Sharing}, and does to it. */
final class SharingRules {
  private final Logic logic;
  private final Homes homes;
  private final Indices indices;
  private final Map<String, ArrayContract> contracts;
  private final ArrayContract own;

  private Sharing state = new Sharing();
  private Site site;
  private boolean usesSlots = true;

  SharingRules(
      Logic logic,
      Homes homes,
      int pointerBits,
      Function function,
      Map<String, ArrayContract> contracts,
      ArrayContract own) {
    this.logic = logic;
    this.homes = homes;
    this.indices = new Indices(logic, pointerBits);
    this.contracts = contracts;
    this.own = own;
    this.site = function.site();
  }

  /** Each array parameter is a region of its own, under its number. */
  Sharing enter(Function function, Set<Variable> readBeforeWritten) {
    for (Variable variable : readBeforeWritten) {
      if (!function.parameters().contains(variable)) {
        reset(variable);
      }
    }
    for (int index = 0; index < function.parameters().size(); index++) {
      Variable parameter = function.parameters().get(index);
      if (parameter.type() instanceof Type.Array array) {
        bind(parameter, Holding.of(region(index, array.bytes())));
      } else {
        setSlot(parameter);
      }
    }
    return state;
  }

  /** A caller in C finds each array that it gets back where it was, and the others as they were. */
  void leave(Function function, Sharing last) {
    state = last;
    usesSlots = true;
    site = function.site();
    List<Integer> mutable = new ArrayList<>();
    for (int index = 0; index < function.results().size(); index++) {
      Place.Var result = function.results().get(index).value();
      if (!result.variable().isArray()) {
        read(result);
        continue;
      }
      Extent extent = intact(result).extent();
      OptionalLong offset = extent.from(region(extent.region(), 0));
      require(!extent.region().equals(Homes.FRAME), "may return a part of its frame");
      own.results().put(index, new ArrayContract.Result(extent.region(), offset));
      if (function.isExported()) {
        int parameter = parameterNamed(function, result.variable());
        require(
            extent.region().equals(parameter) && offset.equals(OptionalLong.of(0)),
            "may not return `" + result.variable() + "` in its place");
        mutable.add(parameter);
      }
    }
    require(
        !function.isExported() || mutable.containsAll(own.written()),
        "may write an array that it does not return");
  }

  private static int parameterNamed(Function function, Variable result) {
    return Iterables.indexOf(function.parameters(), result::isLifeOfSameAs);
  }

  void nameWords(Set<Variable> variables, Sharing at) {
    variables.forEach(variable -> indices.name(variable, at));
  }

  /** Of a statement with blocks, this is its test. */
  void run(Statement statement, Sharing now) {
    state = now;
    site = statement.site();
    usesSlots = !homes.isDropped(statement);
    if (statement instanceof Statement.Reset reset) {
      reset(reset.target().variable());
      return;
    }
    List<Optional<Holding>> arrays = new ArrayList<>();
    for (Expr input : AlignedAccesses.spelledOut(statement).inputs()) {
      arrays.add(input.type() instanceof Type.Array ? Optional.of(array(input)) : read(input));
    }
    Optional<Term> word =
        statement instanceof Statement.Assign assign
            ? indices.known(assign, state)
            : Optional.empty();
    List<Optional<Holding>> results = results(statement, arrays);
    for (int index = 0; index < statement.targets().size(); index++) {
      Place target = statement.targets().get(index);
      target.operands().forEach(this::read);
      if (target instanceof Place.Named named && target.type() instanceof Type.Array) {
        require(
            index < results.size() && results.get(index).isPresent(),
            "makes an array from nothing");
        assign(named, results.get(index).get());
      } else if (target instanceof Place.Element cell) {
        write(cell);
      } else if (target instanceof Place.Var whole) {
        setSlot(whole.variable());
        state.words().compute(whole.variable(), (variable, old) -> word.orElse(null));
      }
    }
  }

  /** Where each array that a statement gives is. */
  private List<Optional<Holding>> results(Statement statement, List<Optional<Holding>> inputs) {
    if (statement instanceof Statement.Call call) {
      return call(call, inputs);
    }
    if (statement.is(Operator.Kind.RANDOMBYTES)) {
      Extent filled = inputs.get(0).orElseThrow().extent();
      spoil(filled);
      return List.of(Optional.of(Holding.of(filled)));
    }
    return statement instanceof Statement.Assign || statement.is(Operator.Kind.PROTECT_PTR)
        ? inputs
        : List.of();
  }

  private List<Optional<Holding>> call(Statement.Call call, List<Optional<Holding>> arguments) {
    ArrayContract callee = contracts.get(call.callee());
    require(callee != null, "calls a function that is not proved");
    for (int index = 0; index < arguments.size(); index++) {
      if (arguments.get(index).isPresent()) {
        Holding argument = arguments.get(index).get();
        require(argument.stale().isEmpty(), "may pass an array whose bytes are overwritten");
        requireAligned(argument.extent(), callee.alignments().getOrDefault(index, 1));
        for (int written : callee.written()) {
          Extent other = arguments.get(written).orElseThrow().extent();
          require(
              written == index || !argument.extent().mayOverlap(other),
              "may pass arrays that overlap");
        }
      }
    }
    callee.written().forEach(index -> spoil(arguments.get(index).orElseThrow().extent()));
    List<Optional<Holding>> results = new ArrayList<>();
    for (Place target : call.targets()) {
      results.add(
          Optional.ofNullable(callee.results().get(results.size()))
              .map(
                  result ->
                      Holding.of(
                          returned(result, arguments, ((Type.Array) target.type()).bytes()))));
    }
    return results;
  }

  private Extent returned(
      ArrayContract.Result result, List<Optional<Holding>> arguments, int bytes) {
    Extent whole =
        result.region() instanceof Integer parameter
            ? arguments.get(parameter).orElseThrow().extent()
            : region(result.region(), homes.bytes(result.region()));
    return result.offset().isPresent()
        ? whole.part(indices.constant(result.offset().getAsLong()), bytes)
        : whole.anywhere(bytes);
  }

  /** Checks the reads of an expression that is no array. */
  private Optional<Holding> read(Expr expr) {
    expr.operands().forEach(this::read);
    if (expr instanceof Place.Element cell) {
      requireAligned(holding(cell.variable()).extent(), cell.aligned() ? cell.bytes() : 1);
      require(
          part(cell).stale().isEmpty(),
          "may read bytes of `" + cell.variable() + "` that are overwritten");
    } else if (expr instanceof Place.Var whole) {
      require(!whole.variable().isArray(), "uses an array as a word");
      readSlot(whole.variable());
    }
    return Optional.empty();
  }

  private Holding array(Expr expr) {
    require(expr instanceof Place.Named, "makes an array from nothing");
    expr.operands().forEach(this::read);
    return part((Place.Named) expr);
  }

  private Holding intact(Place.Var array) {
    Holding holding = part(array);
    require(
        holding.stale().isEmpty(),
        "may return bytes of `" + array.variable() + "` that are overwritten");
    return holding;
  }

  private Holding part(Place.Named place) {
    Holding whole = holding(place.variable());
    return whole.part(
        place instanceof Place.Part part
            ? whole.extent().part(indices.offset(part, state), part.bytes())
            : whole.extent());
  }

  /** From here on the variable is no longer untouched. */
  private Holding holding(Variable array) {
    if (array.storage() == Storage.GLOBAL) {
      return Holding.of(home(array).orElseThrow(() -> failure("has no place for `" + array + "`")));
    }
    Holding holding = state.arrays().get(array);
    if (array.storage().isPointer()) {
      readSlot(array);
      require(holding != null, "may use `" + array + "` while it points nowhere");
    } else if (holding == null || holding.untouched()) {
      Extent home = home(array).orElseThrow(() -> failure("has no place for `" + array + "`"));
      holding = holding == null ? Holding.lost(home) : Holding.of(home);
      state.arrays().put(array, holding);
    }
    return holding;
  }

  private void write(Place.Element cell) {
    Holding before = holding(cell.variable());
    requireAligned(before.extent(), cell.aligned() ? cell.bytes() : 1);
    Extent written = part(cell).extent();
    spoil(written);
    state.arrays().put(cell.variable(), before.mended(written));
  }

  /** No byte moves, so the target has the value only if it is at the same place. */
  private void assign(Place.Named target, Holding value) {
    Variable array = target.variable();
    if (target instanceof Place.Var && array.storage().isPointer()) {
      bind(array, value);
      return;
    }
    require(array.storage() != Storage.GLOBAL, "assigns to a global");
    Holding holding = holding(array);
    Extent place = part(target).extent();
    boolean isInPlace = place.coincides(value.extent());
    holding = isInPlace ? holding.mended(place).mended(value.extent()) : holding.spoilt(place);
    for (Extent stale : value.stale()) {
      holding = holding.spoilt(stale);
    }
    state.arrays().put(array, holding);
  }

  private void bind(Variable pointer, Holding value) {
    require(pointer.storage().isPointer(), "takes an array that is no pointer");
    state.arrays().put(pointer, value);
    setSlot(pointer);
  }

  private void reset(Variable variable) {
    state.words().remove(variable);
    if (variable.storage() == Storage.STACK) {
      home(variable)
          .ifPresent(
              home ->
                  (variable.isArray() ? state.arrays() : state.slots())
                      .put(variable, new Holding(home, List.of(), true)));
    }
  }

  private void readSlot(Variable variable) {
    if (usesSlots && variable.storage() != Storage.GLOBAL && homes.of(variable).isPresent()) {
      Holding slot = state.slots().get(variable);
      require(
          slot != null && slot.stale().isEmpty(),
          "may read `" + variable + "` when its slot is overwritten");
      state.slots().put(variable, Holding.of(slot.extent()));
    }
  }

  private void setSlot(Variable variable) {
    Optional<Extent> slot = home(variable);
    state.slots().remove(variable);
    if (usesSlots && slot.isPresent()) {
      spoil(slot.get());
      state.slots().put(variable, Holding.of(slot.get()));
    }
  }

  private void spoil(Extent written) {
    require(!(written.region() instanceof Variable), "may write a global");
    if (written.region() instanceof Integer parameter) {
      own.written().add(parameter);
    }
    logic.budget().spend(state.arrays().size() + (long) state.slots().size());
    state.spoil(written);
  }

  /**
   * That an offset within a variable is aligned is a part of the source's safety. What is left is
   * the start of the variable, or of the parameter, that the bytes were cut from.
   */
  private void requireAligned(Extent extent, int bytes) {
    if (extent.region() instanceof Integer parameter) {
      own.alignments().merge(parameter, bytes, Math::max);
      return;
    }
    Extent variable =
        extent.first(each -> each.whole().flatMap(Extent::whole).isEmpty()).orElseThrow();
    require(
        homes.alignment(extent.region()) % bytes == 0 && variable.start().and(bytes - 1L).is(0),
        "may make a misaligned access");
  }

  private Optional<Extent> home(Variable variable) {
    int bytes =
        variable.storage().isPointer()
            ? indices.pointerBytes()
            : variable.type() instanceof Type.Array array
                ? array.bytes()
                : variable.type() instanceof Type.Word word ? word.bytes() : 0;
    return homes
        .of(variable)
        .map(
            home -> {
              int room = homes.bytes(home.region());
              require(
                  home.offset() >= 0 && home.offset() <= room - bytes,
                  "has `" + variable + "` outside " + home.region());
              return region(home.region(), room).at(indices.constant(home.offset()), bytes);
            });
  }

  private Extent region(Object name, int bytes) {
    return new Extent(logic, name, indices.constant(0), bytes, Optional.empty());
  }

  private void require(boolean holds, String complaint) {
    if (!holds) {
      throw failure(complaint);
    }
  }

  private Unproved failure(String complaint) {
    return new Unproved(Origin.of(site), complaint);
  }
}
