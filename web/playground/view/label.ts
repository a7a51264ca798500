import { CanvasTexture, Sprite, SpriteMaterial, SRGBColorSpace } from 'three';

const HEIGHT = 96; // pixels
const FONT = `600 ${HEIGHT * 0.58}px system-ui, 'Segoe UI', 'Liberation Sans', sans-serif`;

export function paint(
  width: number,
  height: number,
  draw: (context: CanvasRenderingContext2D) => void,
): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d');
  if (context) draw(context);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

function measure(text: string): number {
  const context = document.createElement('canvas').getContext('2d');
  if (!context) return 0;
  context.font = FONT;
  return context.measureText(text).width;
}

function write(context: CanvasRenderingContext2D, text: string, x: number): void {
  Object.assign(context, {
    font: FONT,
    fillStyle: '#fff',
    textAlign: 'center',
    textBaseline: 'middle',
  });
  context.fillText(text, x, HEIGHT * 0.53);
}

/** Text on a pill that faces the camera, `height` metres high. */
export function createLabel(text: string, height: number, background = '#1d2b3f'): Sprite {
  const width = Math.ceil(measure(text) + HEIGHT * 0.75);
  const map = paint(width, HEIGHT, (context) => {
    context.fillStyle = background;
    context.roundRect(2, 2, width - 4, HEIGHT - 4, HEIGHT / 2);
    context.fill();
    write(context, text, width / 2);
  });
  const sprite = new Sprite(
    new SpriteMaterial({ map, depthWrite: false, toneMapped: false, fog: false }),
  );
  sprite.scale.set((height * width) / HEIGHT, height, 1);
  return sprite;
}

/** Text as an alpha map, eight times as wide as it is high. */
export function createStencil(text: string): CanvasTexture {
  const texture = paint(16 * HEIGHT, 2 * HEIGHT, (context) => {
    context.scale(2, 2);
    context.fillRect(0, 0, 8 * HEIGHT, HEIGHT);
    write(context, text, 4 * HEIGHT);
  });
  texture.anisotropy = 16;
  return texture;
}
