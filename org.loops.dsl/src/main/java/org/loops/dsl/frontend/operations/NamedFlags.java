package org.loops.dsl.frontend.operations;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Register;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.FlagCombination;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Entry;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.Name;

/**
 * The {@code ?{FLAG = carry, "<s" = less}} of one operation. A flag goes to its variable directly.
 * A combination becomes an assignment after the operation, from flags that get variables for it. A
 * result in a fixed register can be named too, as in {@code ?{REGISTER = remainder}}.
 */
final class NamedFlags {
  private final Context context;
  private final OperationBuilder readers;
  private final OperationBuilder.Results results;
  private final Map<Register, Place> inRegisters = new TreeMap<>(Register.IN_ORDER);
  private final Map<Flag, Place.Var> receivers = new TreeMap<>(Flag.IN_ORDER);
  private final List<Statement> combinations = new ArrayList<>();

  NamedFlags(
      OperationBuilder readers, AnnotationList list, OperationBuilder.Results results, Site site) {
    this.context = readers.context();
    this.readers = readers;
    this.results = results;
    Map<Entry, FlagCombination> combined = new LinkedHashMap<>();
    for (Entry entry : list.getEntries()) {
      String key = readers.annotationReader().key(entry);
      Optional<FlagCombination> combination = FlagCombination.withKey(key);
      Optional<Register> register =
          results.registers().stream()
              .filter(each -> each.name().equalsIgnoreCase(key))
              .findFirst();
      if (combination.isPresent()) {
        combined.put(entry, combination.get());
      } else if (register.isPresent()) {
        context.transcriber.liberty(site.span());
        if (inRegisters.put(register.get(), readers.placeReader().writableVariable(name(entry)))
            != null) {
          throw context.refusal(Code.DUPLICATE_NAME, entry, "this register is named twice");
        }
      } else if (receivers.put(flag(entry), variable(entry)) != null) {
        throw context.refusal(Code.DUPLICATE_NAME, entry, "this flag is named twice");
      }
    }
    combined.forEach(
        (entry, combination) -> {
          Place.Var bool = variable(entry);
          Expr value = combination.over(context.target, role -> receiverFor(role, entry));
          combinations.add(new Statement.Assign(bool, value, site.bare()));
        });
  }

  Place receiver(Flag flag, Span span) {
    return receivers.containsKey(flag) ? receivers.get(flag) : new Place.Discard(Type.BOOL, span);
  }

  /** A place for each result that is no flag. The left side fills those not named, from the end. */
  Targets withRegisters(Targets targets, Site site) {
    if (inRegisters.isEmpty()) {
      return targets;
    }
    Deque<Place> unnamed = new ArrayDeque<>(targets.places());
    Deque<Place> places = new ArrayDeque<>();
    for (Register register : Lists.reverse(results.registers())) {
      Place place =
          inRegisters.containsKey(register) ? inRegisters.get(register) : unnamed.pollLast();
      places.addFirst(place != null ? place : new Place.Discard(context.pointer, site.span()));
    }
    unnamed.addAll(places);
    return new Targets(List.copyOf(unnamed), targets.flags());
  }

  List<Statement> combinations() {
    return combinations;
  }

  private Flag flag(Entry entry) {
    String key = readers.annotationReader().key(entry);
    for (Flag flag : context.target.flags()) {
      if (flag.name().equalsIgnoreCase(key)) {
        return given(flag, entry);
      }
    }
    String known =
        context.target.flags().stream()
            .map(flag -> "`" + nameOf(flag) + "`")
            .collect(joining(", "));
    String cure = "the flags are %s; comparisons are written like `\"==\"`, `\"<u\"` or `\">=s\"`";
    String message = "there is no flag `%s`".formatted(key);
    throw context.refusal(Code.UNKNOWN_NAME, entry.getKey(), message).cure(cure.formatted(known));
  }

  private Flag given(Flag flag, Entry entry) {
    if (!results.flags().contains(flag)) {
      String message = "%s does not give the flag `%s`".formatted(results.source(), nameOf(flag));
      throw context.refusal(Code.TYPE_MISMATCH, entry, message);
    }
    return flag;
  }

  private Place.Var receiverFor(Flag.Role role, Entry entry) {
    Optional<Flag> found = context.target.flag(role);
    if (found.isEmpty()) {
      throw context.refusal(
          Code.TYPE_MISMATCH, entry, "this processor has no flags for this comparison");
    }
    Flag flag = found.get();
    Span span = context.span(entry);
    return receivers.computeIfAbsent(
        given(flag, entry),
        absent -> Variable.of(nameOf(flag), Type.BOOL, Storage.REG, span).at(span));
  }

  private static String nameOf(Flag flag) {
    return flag.name().toLowerCase(Locale.ROOT);
  }

  /** {@code ?{name}} is short for {@code ?{name = name}}. */
  private Name name(Entry entry) {
    Expression written = entry.getValue() != null ? entry.getValue() : entry.getKey();
    if (entry.getGroup() != null || !(written instanceof Name name)) {
      throw context.refusal(
          Code.NOT_ASSIGNABLE, entry, "this needs a variable, as in `\"==\" = equal`");
    }
    return name;
  }

  private Place.Var variable(Entry entry) {
    Name name = name(entry);
    Place.Var variable = readers.placeReader().writableVariable(name);
    if (!(variable.type() instanceof Type.Bool)) {
      String message =
          "`%s` is `%s`, but a flag is a `bool`".formatted(name.getText(), variable.type());
      throw context.refusal(Code.TYPE_MISMATCH, name, message);
    }
    return variable;
  }
}
