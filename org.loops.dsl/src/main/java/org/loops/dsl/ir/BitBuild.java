package org.loops.dsl.ir;

import java.util.List;

/**
 * {@code target = #bits_msb(a:4, b:4)}. It reads all items before it writes.
 *
 * @param target a word, an array or a slice of the pattern's size
 * @param raw whether the target is {@code [address]}: a {@link Place.Memory} that stands for the
 *     first of the pattern's bytes
 */
public record BitBuild(Place target, boolean raw, BitLayout pattern, Site site)
    implements Statement.Extension {
  @Override
  public BitBuild withSite(Site newSite) {
    return new BitBuild(target, raw, pattern, newSite);
  }

  @Override
  public List<Expr> inputs() {
    return pattern.items();
  }

  @Override
  public List<Place> targets() {
    return List.of(target);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitBitBuild(this);
  }

  @Override
  public Statement map(Rewriter rewriter) {
    BitLayout newPattern = pattern.mapItems(rewriter::expr);
    return new BitBuild(rewriter.target(target), raw, newPattern, site);
  }
}
