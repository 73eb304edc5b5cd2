package org.loops.dsl.ir.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;

/**
 * A hint to the validator: the code before it has done what {@code if passes && count < limit {
 * array[count] = value; count += 1; }} would do for each lane of some groups. Like a {@link
 * Checkpoint}, it stands in the tree as an {@code if false}.
 *
 * @param mask has a bit for each lane, which is set if that passes
 * @param window no group takes more cells than this
 * @param before statements that would go back to the state before the stores
 */
public record Appending(
    Place.Var array,
    Place.Named count,
    Expr limit,
    Place.Var mask,
    int cellBytes,
    int window,
    List<Statement> before,
    List<Group> groups,
    Stores stores) {

  /**
   * The lanes of one vector.
   *
   * @param packing moves those {@code values} that pass into the low lanes of {@code packed}, and
   *     sets {@code passed} to their number
   * @param taken how many of them come before the limit
   * @param place that of the first lane's bit in the mask
   * @param iterations by lane, the iteration of the block that ends with it, or -1
   */
  public record Group(
      List<Statement> packing,
      Place.Var values,
      Place.Var packed,
      Place.Var passed,
      Place.Var taken,
      int place,
      List<Integer> iterations) {

    private Statement toStatement(Site site) {
      List<Expr> inputs =
          new ArrayList<>(List.of(values, packed, passed, taken, Expr.integer(place)));
      iterations.forEach(each -> inputs.add(Expr.integer(each)));
      return part(inputs, packing, site);
    }

    private static Group of(Statement part) {
      List<Expr> inputs = inputs(part);
      return new Group(
          body(part),
          (Place.Var) inputs.get(0),
          (Place.Var) inputs.get(1),
          (Place.Var) inputs.get(2),
          (Place.Var) inputs.get(3),
          number(inputs.get(4)),
          inputs.stream().skip(5).map(Appending::number).toList());
    }
  }

  /**
   * Code that appends the taken lanes of each group, if a condition holds.
   *
   * @param others what it and the condition read besides, none of which exceeds the window
   */
  public record Stores(List<Statement> code, List<Place.Var> others, Expr condition) {}

  public Statement toStatement() {
    Site site = Checkpoint.site(array.span());
    List<Expr> own =
        List.of(array, count, limit, mask, Expr.integer(cellBytes), Expr.integer(window));
    List<Expr> read = new ArrayList<>(List.of(stores.condition));
    read.addAll(stores.others);
    List<Statement> parts =
        new ArrayList<>(List.of(part(own, before, site), part(read, stores.code, site)));
    groups.forEach(each -> parts.add(each.toStatement(site)));
    return new Statement.If(Checkpoint.NEVER, parts, List.of(), site);
  }

  static boolean is(Statement statement) {
    return Checkpoint.isNeverRun(statement)
        && statement.blocks().get(0).stream()
            .limit(1)
            .anyMatch(
                first ->
                    first instanceof Statement.Labelled
                        && first.site().has(KnownAnnotation.VECTOR));
  }

  public static Optional<Appending> of(Statement statement) {
    if (!is(statement)) {
      return Optional.empty();
    }
    List<Statement> parts = statement.blocks().get(0);
    List<Expr> own = inputs(parts.get(0));
    List<Expr> read = inputs(parts.get(1));
    return Optional.of(
        new Appending(
            (Place.Var) own.get(0),
            (Place.Named) own.get(1),
            own.get(2),
            (Place.Var) own.get(3),
            number(own.get(4)),
            number(own.get(5)),
            body(parts.get(0)),
            parts.stream().skip(2).map(Group::of).toList(),
            new Stores(
                body(parts.get(1)),
                read.stream().skip(1).map(Place.Var.class::cast).toList(),
                read.get(0))));
  }

  private static Statement part(List<Expr> inputs, List<Statement> body, Site site) {
    List<Statement> all = new ArrayList<>(List.of(Checkpoint.mention(inputs, site.span())));
    all.addAll(body);
    return new Statement.Labelled(new Statement.Label(), all, site);
  }

  private static List<Expr> inputs(Statement part) {
    return part.blocks().get(0).get(0).inputs();
  }

  private static List<Statement> body(Statement part) {
    return part.blocks().get(0).stream().skip(1).toList();
  }

  private static int number(Expr constant) {
    return ((Expr.Constant) constant).value().intValueExact();
  }
}
