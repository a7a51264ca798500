// The package has no types of its own.
declare module 'gltf-validator' {
  export interface Issue {
    code: string;
    message: string;
    /** 0 for an error. */
    severity: number;
    /** Where in the JSON it is, if it is there. */
    pointer?: string;
  }

  export function validateBytes(
    data: Uint8Array,
    options: {
      format: 'glb' | 'gltf';
      maxIssues: number;
      externalResourceFunction: (uri: string) => Promise<Uint8Array>;
    },
  ): Promise<{ issues: { messages: Issue[] } }>;
}
