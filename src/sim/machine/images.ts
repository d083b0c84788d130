/** Image reads and writes. Each pixel that they touch is checked like any other memory. */
import { CHANNEL_LANES, colorMismatch, imageProperty, pixelSize, readImage, writeImage } from '../../ir/images';
import type { Image, PixelListener } from '../../ir/images';
import type { Expression, ExpressionOf, StatementOf, Value } from '../../ir/tree';
import type { ImageType, NumericType } from '../../ir/types';
import { FAULTED } from '../checks/uninitialized';
import type { Machine } from './machine';
import type { Region } from './region';
import type { Site } from './sites';

export class Images {
  /** Of the colour that was last read. */
  taint = 0;

  constructor(private readonly machine: Machine) {}

  query({ image, property }: ExpressionOf<'imageQuery'>, region: Region): number {
    const layout = region.buffer?.image;
    return layout ? imageProperty(layout, (image.type as ImageType).name, property) : 0;
  }

  read(node: ExpressionOf<'imageRead'>, site: Site, region: Region, sampler: number | undefined, at: Value): number[] {
    const { checks, observation } = this.machine;
    const image = this.open(node.image, site, region);
    this.taint = 0;
    if (!image) return [0, 0, 0, 0];
    const listener: PixelListener | undefined = checks && {
      touched: (offset) => {
        const address = checks.read(region, offset, site);
        const taint = checks.unset.read(region, address, site.size, site);
        this.taint ||= taint;
        observation?.load(region, offset, address, site, taint);
      },
      outOfRange: (pixel) => {
        checks.bounds.strayPixel(region, site, pixel);
        this.taint = FAULTED;
      },
    };
    return readImage(image, node, sampler, at, listener);
  }

  write(node: StatementOf<'imageWrite'>, site: Site, region: Region, at: Value, color: Value, taints: number[]): void {
    const { checks, observation } = this.machine;
    const image = this.open(node.image, site, region);
    if (!image) return;
    let written: number | undefined;
    const listener: PixelListener | undefined = checks && {
      touched: (offset) => (written = checks.write(region, offset, site)),
      outOfRange: (pixel) => checks.bounds.strayPixel(region, site, pixel),
    };
    writeImage(image, at, color, listener);
    if (!checks || written === undefined) return;
    const taint = CHANNEL_LANES[image.layout.channelOrder].map(([lane]) => taints[lane]).find(Boolean) ?? 0;
    checks.unset.write(written, site.size, taint, site);
    checks.races.compareWrites();
    observation?.store(region, written - region.base, written, site, taint);
  }

  private open(expression: Expression, site: Site, region: Region): Image | undefined {
    const { heap, checks } = this.machine;
    const layout = region.buffer?.image;
    if (!layout) return undefined;
    site.size = pixelSize(layout);
    const mismatch = checks && colorMismatch(layout, site.type as NumericType, site.kind as 'read' | 'write');
    if (mismatch) checks.misuses.report(site.span, { code: 'image-format', message: () => mismatch });
    const bytes = heap.bytes.subarray(region.base, region.base + region.size);
    return { kind: (expression.type as ImageType).name, layout, bytes };
  }
}
